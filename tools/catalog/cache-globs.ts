// `${name}` in a glob of `cache` is an input, so that each package has a result of its own.
import { posix } from 'node:path'
import type { InputValues } from '../define/inputs.js'
import type { Action } from './action.js'

type Part = 'files' | 'outputs'

const PLACEHOLDER = /\$\{([a-z][a-zA-Z0-9]*)\}/g

export function placeholdersIn(glob: string): string[] {
  return [...glob.matchAll(PLACEHOLDER)].map(([, name = '']) => name)
}

/** The globs of one run. Ask `inputFaultOf` first. */
export function globsFor(action: Action, part: Part, inputs: InputValues): string[] {
  return (action.cache?.[part] ?? []).flatMap((glob) => {
    const names = inputsIn(action, glob)
    if (names.length === 0) return glob
    const sign = glob.startsWith('!') ? '!' : ''
    const fill = (partial: string[], name: string): string[] =>
      partial.flatMap((text) =>
        textsOf(inputs, name).map((value) => text.split(`\${${name}}`).join(escaped(value))),
      )
    return names.reduce(fill, [glob.slice(sign.length)]).map((text) => sign + posix.normalize(text))
  })
}

/** Why these inputs give no globs. A restore writes and removes what the globs match. */
export function inputFaultOf(action: Action, inputs: InputValues): string | undefined {
  const { files = [], outputs = [] } = action.cache ?? {}
  for (const name of [...files, ...outputs].flatMap((glob) => inputsIn(action, glob))) {
    const values = textsOf(inputs, name)
    if (values.length === 0 || values.includes('')) {
      return `"cache" names the input "${name}", which has no value`
    }
    if (values.some((value) => value.startsWith('/') || value.split('/').includes('..'))) {
      return `"cache" names the input "${name}", which may lead out of the repository`
    }
  }
  return undefined
}

/** Globs that match at least all that those of any run match. */
export function globsForAnyInputs(action: Action, part: Part): string[] {
  return (action.cache?.[part] ?? []).flatMap((glob) => {
    const isOpen = (text: string): boolean => inputsIn(action, text).length > 0
    if (!isOpen(glob)) return glob
    if (glob.startsWith('!')) return []
    const folders = glob.split('/')
    const head = folders.slice(0, folders.findIndex(isOpen))
    return [...head, '**', ...folders.slice(folders.findLastIndex(isOpen) + 1)].join('/')
  })
}

/** The globs of what every run writes. None if an input decides it. */
export function fixedOutputsOf(action: Action): readonly string[] {
  const outputs = action.cache?.outputs ?? []
  return outputs.some((glob) => inputsIn(action, glob).length > 0) ? [] : outputs
}

function inputsIn({ args }: Action, glob: string): string[] {
  return [...new Set(placeholdersIn(glob))].filter((name) => args.some((arg) => arg.name === name))
}

function textsOf(inputs: InputValues, name: string): string[] {
  return [inputs[name] ?? []].flat().map(String)
}

function escaped(value: string): string {
  return value.replace(/[\\*?()[\]{}!+@|]/g, '\\$&')
}
