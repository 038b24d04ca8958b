// Works out those of make's variables that are only text, for the names of targets and includes.
import { posix } from 'node:path'
import { indexOutside } from './lines.js'

/** Stands where only make can tell the value. */
export const UNKNOWN = '\0'
/** Variables may refer to each other in a circle, or double in size at each step. */
const MOST_STEPS = 2000
const LONGEST_VALUE = 100_000

export function wordsIn(text: string): string[] {
  return text.match(/\S+/g) ?? []
}

function eachWord(text: string, change: (word: string) => string): string {
  return wordsIn(text).map(change).join(' ')
}

function substituted(from: string, to: string, text: string): string {
  const [start = '', end] = from.trim().split('%')
  return eachWord(text, (word) => {
    if (end === undefined) return word === start ? to : word
    if (!word.startsWith(start) || !word.endsWith(end)) return word
    return to.replace('%', () => word.slice(start.length, word.length - end.length))
  })
}

const FUNCTIONS: Record<string, (...args: string[]) => string> = {
  addprefix: (prefix, text = '') => eachWord(text, (word) => prefix.trim() + word),
  addsuffix: (suffix, text = '') => eachWord(text, (word) => word + suffix.trim()),
  patsubst: (from, to = '', text = '') => substituted(from, to, text),
  dir: (text) => eachWord(text, (word) => `${posix.dirname(word)}/`),
  notdir: (text) => eachWord(text, (word) => posix.basename(word)),
  subst: (from, to = '', text = '') => text.split(from).join(to),
  firstword: (text) => wordsIn(text)[0] ?? '',
  lastword: (text) => wordsIn(text).at(-1) ?? '',
  // An include expands globs, and paths stay relative to make's folder.
  wildcard: (text) => text,
  abspath: (text) => text,
  realpath: (text) => text,
  sort: (text) => text,
  strip: (text) => text,
}

export class Variables {
  private readonly values = new Map([
    ['CURDIR', '.'],
    ['PWD', '.'],
  ])
  private steps = 0

  /** `root` is the repository's, from make's folder. */
  constructor(private readonly root: string) {}

  assign(name: string, operator: string, value: string): void {
    const earlier = this.values.get(name)
    if (operator === '?=' && earlier !== undefined) return
    if (operator === '!=') this.values.set(name, UNKNOWN)
    else if (operator === '+=') this.values.set(name, `${earlier ?? ''} ${value}`)
    else this.values.set(name, operator.startsWith(':') ? this.expand(value) : value)
  }

  expand(text: string): string {
    this.steps = 0
    return this.expandAll(text)
  }

  private expandAll(text: string): string {
    let done = ''
    let rest = text
    for (let start = rest.indexOf('$'); start !== -1; start = rest.indexOf('$')) {
      if (++this.steps > MOST_STEPS || done.length > LONGEST_VALUE) return UNKNOWN
      const end = endOfReference(rest, start)
      const inner = end - start > 2 ? rest.slice(start + 2, end - 1) : rest.slice(start + 1, end)
      done += rest.slice(0, start) + this.valueOf(inner)
      rest = rest.slice(end)
    }
    return done + rest
  }

  /** The usual ways to name a folder, whose output is known without running them. */
  private folderPrintedBy(command: string): string {
    if (command === 'pwd') return '.'
    if (command === 'git rev-parse --show-toplevel') return this.root
    const file = /^dirname +([\w./-]+)$/.exec(command)?.[1]
    return file ? posix.dirname(file) : UNKNOWN
  }

  private forEach([variable = '', list = '', text = '']: string[]): string {
    const name = variable.trim()
    const outer = this.values.get(name) ?? UNKNOWN
    const result = eachWord(this.expandAll(list), (word) => {
      this.values.set(name, word)
      return this.expandAll(text)
    })
    this.values.set(name, outer)
    return result
  }

  private valueOf(reference: string): string {
    const [, name = '', args] = /^([\w-]+)\s+(.*)$/s.exec(reference) ?? []
    if (name === 'shell') return this.folderPrintedBy(this.expandAll(args ?? '').trim())
    if (name === 'foreach') return this.forEach(argumentsIn(args ?? ''))
    if (args !== undefined) {
      const apply = Object.hasOwn(FUNCTIONS, name) ? FUNCTIONS[name] : undefined
      return apply?.(...argumentsIn(args).map((each) => this.expandAll(each))) ?? UNKNOWN
    }
    const [, variable = '', from, to = ''] =
      /^([^:]*)(?::([^=]*)=(.*))?$/s.exec(this.expandAll(reference)) ?? []
    const value = this.expandAll(this.values.get(variable) ?? UNKNOWN)
    if (from === undefined) return value
    return from.includes('%')
      ? substituted(from, to, value)
      : substituted(`%${from}`, `%${to}`, value)
  }
}

function endOfReference(text: string, start: number): number {
  if (!/[({]/.test(text.charAt(start + 1))) return start + 2
  let depth = 0
  for (let index = start + 1; index < text.length; index++) {
    if ('({'.includes(text.charAt(index))) depth++
    if (')}'.includes(text.charAt(index)) && --depth === 0) return index + 1
  }
  return text.length
}

/** No function here takes more than three. */
function argumentsIn(text: string, most = 3): string[] {
  const comma = most > 1 ? indexOutside(text, ',') : -1
  return comma === -1
    ? [text]
    : [text.slice(0, comma), ...argumentsIn(text.slice(comma + 1), most - 1)]
}
