import { lazily } from '../../base/lazily.js'
import { visible } from '../../base/visible.js'
import type { RedactConfig } from '../../define/config.js'
import { ConfigPatterns } from './config-patterns.js'
import { KnownValues, type Found } from './known-values.js'
import { Openings } from './openings.js'
import { addPairs } from './pairs.js'
import { addPersonalNumbers, addPrivateAddresses } from './personal.js'
import { addPrivateKeys, type KeyState } from './private-keys.js'
import { redrawAfter, type Readings } from './readings.js'
import { PAIR_WORDS } from './secret-keys.js'
import { applyMasks, fromBytes, toBytes, type Bytes, type Span } from './spans.js'
import { addTokens, addTokensAfterCodes, TOKEN_WORDS } from './token-shapes.js'

/** A scrap of JSON follows the word "token". */
const suspectWords = lazily(() => new Openings([...TOKEN_WORDS, ...PAIR_WORDS]))

/** What one run masks. Its streams, messages and data share this. */
export class Rules {
  readonly custom: ConfigPatterns
  readonly #values: Set<string>
  readonly #config: RedactConfig
  #known: KnownValues | undefined
  #noticeGiven = false

  constructor(values: readonly string[], config: RedactConfig) {
    this.#values = new Set(values)
    this.#config = config
    this.custom = new ConfigPatterns(config.patterns ?? [])
  }

  get known(): KnownValues {
    return (this.#known ??= new KnownValues([...this.#values]))
  }

  learn(values: readonly string[]): void {
    const { size } = this.#values
    for (const value of values) this.#values.add(value)
    if (this.#values.size > size) this.#known = undefined
  }

  /** The matches of the config's patterns in each text, unless one of them runs out of time. */
  findCustom(texts: readonly Readings[]): Span[][] | undefined {
    const found = this.custom.find(texts.flatMap(({ byLine }) => byLine.map(({ text }) => text)))
    if (!found) return undefined
    let next = 0
    return texts.map(({ byLine }) => byLine.flatMap((each) => each.trace(found[next++] ?? [])))
  }

  /** The matches of the built-in patterns. A private key may have begun before the text. */
  findPatterns({ raw, joined, lines, byLine }: Readings, keyState?: KeyState): Span[] {
    const spans = byLine.flatMap((reading) => {
      const found = this.#findShapes(reading.text)
      if (reading === lines) addPrivateKeys(reading.text, keyState, found)
      return reading.trace(found)
    })
    if (raw !== joined) addTokensAfterCodes(raw.text, spans)
    if (joined === lines) return spans
    const acrossLines: Span[] = []
    addTokens(joined.text, acrossLines)
    return spans.concat(joined.trace(acrossLines))
  }

  /** The known values. In the raw text, none starts before `from`. */
  findKnown(readings: Readings, from = 0): Found & { shownTail: number } {
    const { raw, joined, corrected } = readings
    const written = this.known.find(raw.text, from)
    const starts = this.#findRedrawnStarts(readings)
    let spans = written.spans.concat(starts.spans)
    let shownTail = joined === raw ? Math.min(written.tail, starts.tail) : starts.tail
    for (const reading of new Set([joined, corrected])) {
      if (reading === raw) continue
      const found = this.known.find(reading.text)
      spans = spans.concat(reading.trace(found.spans))
      if (found.tail === reading.text.length) continue
      const [first] = reading.trace([[found.tail, reading.text.length]])
      shownTail = Math.min(shownTail, first?.[0] ?? shownTail)
    }
    return { spans, tail: Math.min(written.tail, shownTail), shownTail }
  }

  /**
   * A line editor draws its line again at each key, and a progress bar cuts its text to fit. Either
   * would show a value but for its last character.
   */
  #findRedrawnStarts({ raw, joined, isRedrawn }: Readings): Found {
    const found: Found = { spans: [], tail: raw.text.length }
    if (!isRedrawn) return found
    for (const start of this.known.findStarts(joined.text)) {
      const pieces = joined.trace([start])
      const redraw = redrawAfter(raw.text, pieces.at(-1)?.[1] ?? 0)
      if (redraw === 'yes') for (const piece of pieces) found.spans.push(piece)
      if (redraw === 'open') found.tail = Math.min(found.tail, pieces[0]?.[0] ?? found.tail)
    }
    return found
  }

  /** The built-in patterns that work within a line. */
  #findShapes(text: Bytes): Span[] {
    // One search spares most output three. A password in a URL has no word before it.
    const isSuspect = text.includes('@') || suspectWords().firstIn(text) !== -1
    const spans = isSuspect ? this.known.findScraps(text) : []
    if (isSuspect) addTokens(text, spans)
    if (isSuspect) addPairs(text, this.known.weak, spans)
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
