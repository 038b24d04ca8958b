import fc from 'fast-check'
import { format, type Options } from 'prettier'
import { expect, test } from 'vitest'
import { prettierJson } from '../../tools/generate/prettier-json.js'
import { createProject, type Project } from '../support/project.js'
import { catalogOf, everyKind, generate } from './catalogs.js'

const more = catalogOf({
  nightly: {
    description: 'Says "hi" to *all* of `them`, with_a_name, <b>, [x], 1 & 2 | 3. '.repeat(3),
    command: 'true',
    inputs: { who: { type: 'choice', description: "It's who", options: ['a', 'b'], default: 'a' } },
    on: { dispatch: true, schedule: '0 3 * * *', push: { branches: ['main', 'v*'] } },
    secrets: ['API_TOKEN'],
    notes: '* one\n* __two__\n\n1) a\n1) b\n\n```js\nlet   a\n```',
  },
})
const catalog = {
  actions: [...everyKind.actions, ...more.actions],
  config: {
    startHere: ['bare'],
    toolsets: {
      all: { description: "It's all. ".repeat(12).trim(), instructions: '* a', actions: ['bare'] },
    },
  },
}

function generated() {
  const project = createProject({ 'README.md': '# Mine\n' })
  const paths = generate(project, catalog).map((change) => change.split(' ')[1])
  return { project, paths: paths.filter((path) => /\.(md|json|ts|yml)$/.test(path)) }
}

/** Gives the paths that changed. */
async function prettify(project: Project, paths: string[], options: Options = {}) {
  const changed = []
  for (const filepath of paths) {
    const text = await format(project.read(filepath), { ...options, filepath })
    if (text !== project.read(filepath)) changed.push(filepath)
    project.write({ [filepath]: text })
  }
  return changed
}

test("Prettier's defaults change no generated file, and other settings make none stale", async () => {
  const { project, paths } = generated()
  expect(new Set(paths.map((path) => path.split('.').at(-1))).size).toBe(4)
  expect(await prettify(project, paths)).toEqual([])
  const own = {
    printWidth: 50,
    singleQuote: true,
    tabWidth: 4,
    useTabs: true,
    proseWrap: 'always',
    endOfLine: 'crlf',
  } as const
  expect((await prettify(project, paths, own)).length).toBeGreaterThan(5)
  expect(generate(project, catalog)).toEqual([])
})

test('a table that a formatter has padded is not stale, and an edit of any file is', async () => {
  const { project } = generated()
  const { read, write } = project
  const formatted = await format(read('README.md').replaceAll('prettier-ignore', 'x-ignore'), {
    parser: 'markdown',
  })
  write({ 'README.md': formatted.replaceAll('x-ignore', 'prettier-ignore') })
  expect(read('README.md')).toContain('| -----')
  expect(generate(project, catalog)).toEqual([])

  const edits = [
    ['README.md', '| yes ', '| no '],
    ['.ops/README.md', 'run bare', 'run  bare'],
    ['.ops/generated/actions.json', '"agentTool": true', '"agentTool": false, "agentTool": true'],
    ['.ops/generated/panel.json', 'Does a', 'Does  a'],
    ['.github/workflows/ops-nightly.yml', '0 3 *', '0 4 *'],
    ['.github/workflows/ops-nightly.yml', '# v', '# v9'],
  ]
  for (const [path, before, after] of edits) {
    write({ [path]: read(path).replace(before, after) })
    expect(generate(project, catalog)).toEqual([`update ${path}`])
  }
})

test('JSON in the layout of the first release is not stale, and goes with the next change', async () => {
  const { project, paths } = generated()
  for (const path of paths.filter((each) => each.endsWith('.json'))) {
    project.write({ [path]: `${JSON.stringify(project.readJson(path), null, 2)}\n` })
  }
  expect(generate(project, catalog)).toEqual([])
  project.remove('.ops/README.md')
  generate(project, catalog)
  expect(await prettify(project, paths)).toEqual([])
})

test('JSON is laid out as Prettier would', async () => {
  const word = fc.string({ unit: fc.constantFrom(...'ab "\\é输✅🚀'), maxLength: 30, size: 'max' })
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(word, fc.integer(), fc.constantFrom(null, true, 0.5)),
      fc.array(fc.integer(), { maxLength: 14, size: 'max' }),
      fc.array(tie('value'), { maxLength: 4 }),
      fc.dictionary(word, tie('value'), { maxKeys: 3 }),
    ),
  }))
  const agrees = fc.asyncProperty(value, async (each) => {
    const expected = await format(JSON.stringify({ each }, null, 2), { parser: 'json' })
    expect(prettierJson({ each })).toBe(expected)
  })
  await fc.assert(agrees, { seed: 1, numRuns: 150 })
})
