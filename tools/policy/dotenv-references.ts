// `${NAME}` and its forms in the values of dotenv files.
import { Failure } from '../define/failure.js'
import type { Environment } from '../process/tree.js'
import type { DotenvEntry } from './dotenv-entries.js'

export interface Definition extends DotenvEntry {
  file: string
  /** It wins over a variable that is set. */
  overrides?: boolean
}

export type IsWithheld = (name: string, value: string) => boolean

/** Linux starts no program with a longer variable. */
const LONGEST_VALUE = 128 * 1024
const DEEPEST = 100
const OPENING = /\\\$\{|\$\{([A-Za-z_][\w.]*)(?:(:?)([-+?])|(?=\}))/g

/** Gives the values of definitions, which are in the order in which they override each other. */
export class References {
  readonly warnings: string[] = []
  private readonly byName = new Map<string, Definition[]>()
  /** Undefined while a value is being worked out, which is how a circle ends. */
  private readonly values = new Map<Definition, string | undefined>()
  private depth = 0

  constructor(
    definitions: readonly Definition[],
    private readonly env: Environment,
    private readonly isWithheld: IsWithheld,
  ) {
    for (const each of definitions) {
      this.byName.set(each.name, [...(this.byName.get(each.name) ?? []), each])
    }
  }

  /** A variable that is set wins over the files, unless it is empty or a file overrides it. */
  environment(): Environment {
    const fromFiles = [...this.byName]
      .filter(([name, all]) => !this.env[name] || all.at(-1)!.overrides)
      .map(([name, all]) => [name, this.valueOf(all.at(-1)!)] as const)
    return { ...this.env, ...Object.fromEntries(fromFiles) }
  }

  private valueOf(definition: Definition): string | undefined {
    if (this.values.has(definition)) return this.values.get(definition)
    this.values.set(definition, undefined)
    const { value, isLiteral } = definition
    this.values.set(definition, isLiteral ? value : this.expand(value, definition))
    return this.values.get(definition)
  }

  /** As in a shell, a line does not see what its own file sets again further down. */
  private lookUp(name: string, from: Definition): string | undefined {
    const set = Object.hasOwn(this.env, name) ? this.env[name] : undefined
    const all = this.byName.get(name) ?? []
    const isStillToCome = (each: Definition): boolean =>
      each.file === from.file ? each.line >= from.line : this.isUnderWay(each)
    const earlier = all.findLast((each) => !isStillToCome(each))
    if (set && !earlier?.overrides) return set
    const found = earlier ?? all.at(-1)
    return (found && this.valueOf(found)) ?? set
  }

  private isUnderWay(definition: Definition): boolean {
    return this.values.has(definition) && this.values.get(definition) === undefined
  }

  private expand(text: string, from: Definition): string {
    if (++this.depth > DEEPEST) throw tooMuch(from, `go more than ${DEEPEST} deep`)
    let result = ''
    let position = 0
    for (const match of text.matchAll(OPENING)) {
      if (match.index < position) continue
      const afterOpening = match.index + match[0].length
      const end = match[1] ? closingBrace(text, afterOpening) + 1 : afterOpening
      if (end === 0) break
      const replacement = match[1]
        ? this.replace(match, text.slice(afterOpening, end - 1), from)
        : '${'
      result += text.slice(position, match.index) + (replacement ?? text.slice(match.index, end))
      position = end
      if (result.length > LONGEST_VALUE) throw tooMuch(from, 'give more than 128 KB')
    }
    this.depth--
    return result + text.slice(position)
  }

  /** Undefined for a reference that stays as written. */
  private replace(
    [, name = '', colon, operator]: RegExpMatchArray,
    word: string,
    from: Definition,
  ): string | undefined {
    const value = this.lookUp(name, from)
    const keep = (reason: string): undefined =>
      void this.warnings.push(`${from.file}:${from.line} keeps a \${...} as written: ${reason}.`)
    if (value && this.isWithheld(name, value)) {
      return keep(`${name} is withheld. List it in "secrets"`)
    }
    const isSet = colon ? Boolean(value) : value !== undefined
    if (operator === '+') return isSet ? this.expand(word, from) : ''
    if (isSet) return value
    // An unset name may be part of a password, so the warning leaves it out.
    return operator === '-'
      ? this.expand(word, from)
      : keep('its name is not set. Set it, or use single quotes')
  }
}

function closingBrace(text: string, from: number): number {
  for (let at = from, open = 1; at < text.length; at++) {
    if (text[at] === '{') open++
    else if (text[at] === '}' && --open === 0) return at
  }
  return -1
}

function tooMuch({ file, line }: Definition, how: string): Failure {
  return new Failure('LIMIT_EXCEEDED', `The references in ${file}:${line} ${how}. Simplify them.`)
}
