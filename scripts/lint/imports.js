// The ESLint rules that keep the imports of tools/ going one way. Imports of types count too.
import { existsSync, readFileSync } from 'node:fs'
import { dirname, relative, resolve } from 'node:path'
import ts from 'typescript'

/** In each of these folders, a subfolder imports only from those before it. */
const ORDERS = {
  tools: [
    ...['base', 'define', 'process', 'github', 'catalog', 'state', 'policy', 'generate'],
    ...['run', 'review', 'adopt', 'api', 'surfaces'],
  ],
  'tools/run': [
    ...['model', 'output', 'admission', 'agent', 'requests', 'staged', 'scope', 'body', 'workflow'],
    ...['services', 'wrappers'],
  ],
  'tools/surfaces/panel/client': [
    'base',
    'state',
    'parts',
    'runs',
    'requests',
    'actions',
    'history',
  ],
}

/** A surface reaches these only through api/. */
const BEHIND_THE_API = /^tools\/(run|policy|state)\//

function directionFault(from, to) {
  if (from.startsWith('tools/surfaces/') && BEHIND_THE_API.test(to)) {
    return 'A surface reaches run/, policy/ and state/ only through api/.'
  }
  for (const [folder, order] of Object.entries(ORDERS)) {
    if (![from, to].every((path) => path.startsWith(`${folder}/`))) continue
    // The folder's own files come after all its subfolders.
    const placeOf = (path) => {
      const [name, ...rest] = relative(folder, path).split('/')
      return rest.length === 0 ? order.length : order.indexOf(name)
    }
    if (placeOf(from) === -1) return `Give this file's folder a place in the order of ${folder}/.`
    if (placeOf(to) <= placeOf(from)) continue
    const allowed = order.slice(0, placeOf(from) + 1)
    return `${allowed.at(-1)}/ may import only from ${allowed.join(', ')}.`
  }
  return undefined
}

function sourceOf(importer, specifier) {
  const stem = resolve(dirname(importer), specifier).replace(/\.js$/, '')
  return existsSync(`${stem}.tsx`) ? `${stem}.tsx` : `${stem}.ts`
}

const importsByFile = new Map()

function importsOf(file) {
  if (!importsByFile.has(file)) {
    const text = existsSync(file) ? readFileSync(file, 'utf8') : ''
    const specifiers = ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName)
    const local = specifiers.filter((specifier) => specifier.startsWith('.'))
    importsByFile.set(
      file,
      local.map((specifier) => sourceOf(file, specifier)),
    )
  }
  return importsByFile.get(file)
}

/** The shortest chain of imports from one file to another, if there is one. */
function chainBetween(start, end) {
  const chains = new Map([[start, [start]]])
  for (const [file, chain] of chains) {
    if (file === end) return chain
    for (const next of importsOf(file)) if (!chains.has(next)) chains.set(next, [...chain, next])
  }
  return undefined
}

/** A rule from a function that gives what is wrong with one import, if anything. */
function importRule(faultOf) {
  return {
    meta: { type: 'problem', schema: [] },
    create(context) {
      const check = ({ source, importKind }) => {
        if (typeof source?.value !== 'string') return
        const { cwd, filename: file } = context
        const target = source.value.startsWith('.') ? sourceOf(file, source.value) : undefined
        const message = faultOf({ cwd, file, target, isType: importKind === 'type' })
        if (message) context.report({ node: source, message })
      }
      return {
        ImportDeclaration: check,
        ImportExpression: check,
        ExportAllDeclaration: check,
        ExportNamedDeclaration: check,
        TSImportType: check,
      }
    },
  }
}

export const importRules = {
  'import-direction': importRule(({ cwd, file, target, isType }) => {
    const from = relative(cwd, file)
    if (target) return directionFault(from, relative(cwd, target))
    const needsCode = from.startsWith('tools/define/') && !isType
    return needsCode ? 'define/ has no I/O and no dependencies.' : undefined
  }),
  'no-import-circle': importRule(({ cwd, file, target }) => {
    const chain = target && chainBetween(target, file)
    return chain && `This closes a circle: ${chain.map((each) => relative(cwd, each)).join(' > ')}`
  }),
}
