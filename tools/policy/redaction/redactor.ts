import type { Json } from '../../base/json.js'
import { withoutEscapes } from '../../base/terminal-text/escapes.js'
import type { RedactConfig } from '../../define/config.js'
import { readingsOf } from './readings.js'
import { redactJson, stringsIn } from './redact-json.js'
import { RedactingStream } from './redacting-stream.js'
import { Rules } from './rules.js'
import { applyMasks, fromBytes, MASK, toBytes, type Bytes } from './spans.js'

export { isWeakValue } from './value-forms.js'

/** Masks the secrets of one run in its text, its data and its streams. */
export class Redactor {
  readonly #rules: Rules

  constructor(values: readonly string[], config: RedactConfig = {}) {
    this.#rules = new Rules(values, config)
  }

  /** Masks these values too from now on, also in the streams that are open. */
  learn(values: readonly string[]): void {
    this.#rules.learn(values)
  }

  /** Set once a pattern of the config has run out of time. All text is withheld from then on. */
  get slowPattern(): string | undefined {
    return this.#rules.custom.slow
  }

  /** With `cut`, the text was cut short, so a tail that could begin a known value is masked too. */
  text(text: string, { cut = false }: { cut?: boolean } = {}): string {
    if (text === '') return text
    // A cut through a character leaves U+FFFD or half a surrogate pair, which would keep the tail
    // from matching.
    const whole = cut ? text.replace(/[\ufffd\ud800-\udbff]$/, '') : text
    const masked = this.#maskAll([whole], cut)?.[0]
    if (masked === undefined) return this.#rules.takeNotice() ?? MASK
    return masked === whole ? text : masked
  }

  json(value: Json): Json {
    if (value === '' || value === null) return value
    const strings = [...stringsIn(value)]
    const masked = this.#maskAll(strings, false)
    const masks = new Map(strings.map((text, index) => [text, masked?.[index]]))
    return redactJson(value, {
      text: (text) => masks.get(text) ?? MASK,
      isKnown: (number) => this.#rules.known.hasNumber(number),
    })
  }

  /** The lines of one output, through which a private key can run. */
  lines(lines: readonly string[]): Json {
    const text = lines.join('\n')
    if (!withoutEscapes(text).includes('PRIVATE KEY')) return this.json([...lines])
    return this.text(text).split('\n')
  }

  /** For output that need not be UTF-8. */
  bytes(text: Bytes): Bytes {
    return this.#maskBytes([text], false)?.[0] ?? ''
  }

  /** Make one for each output stream. It calls `write` from its own methods, or from its timer. */
  stream(write: (chunk: Buffer) => void): { write(chunk: Buffer): void; end(): void } {
    const stream = new RedactingStream(this.#rules, write)
    return { write: (chunk) => stream.write(chunk), end: () => stream.end() }
  }

  #maskAll(texts: readonly string[], cut: boolean): string[] | undefined {
    const encoded = texts.map(toBytes)
    return this.#maskBytes(encoded, cut)?.map((masked, index) =>
      masked === encoded[index] ? (texts[index] ?? '') : fromBytes(masked),
    )
  }

  #maskBytes(texts: readonly Bytes[], cut: boolean): Bytes[] | undefined {
    const all = texts.map((text) => readingsOf(text))
    const custom = this.#rules.findCustom(all)
    if (!custom) return undefined
    return all.map((readings, index) => {
      const { text } = readings.raw
      const known = this.#rules.findKnown(readings)
      const spans = known.spans.concat(custom[index] ?? [], this.#rules.findPatterns(readings))
      if (cut && known.tail < text.length) spans.push([known.tail, text.length])
      return applyMasks(text, spans)
    })
  }
}
