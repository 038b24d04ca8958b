import { visible } from '../../base/visible.js'
import type { RedactConfig } from '../../define/config.js'
import { ConfigPatterns } from './config-patterns.js'
import { KnownValues } from './known-values.js'
import { addPairs } from './pairs.js'
import { addPersonalNumbers, addPrivateAddresses } from './personal.js'
import { applyMasks, fromBytes, toBytes, type Bytes, type Span } from './spans.js'
import { addTokens } from './token-shapes.js'

/** What one run masks. Its streams, messages and data share this. */
export class Rules {
  readonly custom: ConfigPatterns
  readonly #values: readonly string[]
  readonly #config: RedactConfig
  #known: KnownValues | undefined
  #noticeGiven = false

  constructor(values: readonly string[], config: RedactConfig) {
    this.#values = [...values]
    this.#config = config
    this.custom = new ConfigPatterns(config.patterns ?? [])
  }

  get known(): KnownValues {
    return (this.#known ??= new KnownValues(this.#values))
  }

  /** The built-in patterns that work within a line. */
  findShapes(text: Bytes): Span[] {
    const spans: Span[] = []
    addTokens(text, spans)
    addPairs(text, this.known.weak, spans)
    if (this.#config.privateAddresses) addPrivateAddresses(text, spans)
    if (this.#config.personalNumbers) addPersonalNumbers(text, spans)
    return spans
  }

  /** The notice that says why text is withheld. Only the first call returns it. */
  takeNotice(): string | undefined {
    if (this.#noticeGiven) return undefined
    this.#noticeGiven = true
    const source = toBytes(this.custom.slow ?? '')
    const pattern = visible(fromBytes(applyMasks(source, this.known.find(source).spans)))
    return `Output is withheld from here on: the pattern /${pattern}/ ran out of time. Simplify it in redact.patterns.`
  }
}
