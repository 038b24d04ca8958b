import Anser from 'anser'

export interface Span {
  text: string
  className: string
  style: { color?: string; backgroundColor?: string }
}

type Colour = number[]

/** Against the log's dark background, this relative luminance has a contrast above 4.5. */
const READABLE = 0.25

/* eslint-disable no-control-regex */
const TITLES_AND_LINKS = /\x1b\][^\x07\x1b\n]*(\x07|\x1b\\)?/g
const OTHER_CONTROLS = /\x1b\(.|\x1b(?!\[)|[\0-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f]/g
/* eslint-enable no-control-regex */

/** The lines as a terminal would leave them, where a progress bar writes over itself. */
export function toLines(text: string): string[] {
  const lines = text.replace(TITLES_AND_LINKS, '').replace(OTHER_CONTROLS, '').split('\n')
  if (lines.at(-1) === '') lines.pop()
  return lines.map((line) => line.split('\r').findLast((part) => Anser.ansiToText(part)) ?? line)
}

export function plainText(text: string): string {
  return Anser.ansiToText(toLines(text).join('\n'))
}

export function toSpans(text: string): Span[] {
  return Anser.ansiToJson(text, { remove_empty: true }).map(({ content, fg, bg, decorations }) => ({
    text: content,
    className: decorations.map((name) => `ansi-${name}`).join(' '),
    style: bg
      ? { backgroundColor: `rgb(${bg})`, color: luminance(parse(bg)) > 0.18 ? 'black' : 'white' }
      : { color: fg ? `rgb(${lighten(parse(fg)).join()})` : undefined },
  }))
}

function parse(colour: string): Colour {
  return colour.split(',').map(Number)
}

function lighten(colour: Colour): Colour {
  if (luminance(colour) >= READABLE) return colour
  return lighten(colour.map((channel) => Math.ceil(channel + (255 - channel) / 10)))
}

function luminance(colour: Colour): number {
  const [red = 0, green = 0, blue = 0] = colour.map((channel) => (channel / 255) ** 2.2)
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue
}
