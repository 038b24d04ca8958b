import { Failure } from '../../define/failure.js'
import { LIMITS } from '../../define/limits.js'
import {
  keepLastCharacterLiteral,
  MARK,
  placesIn,
  type Evaluation,
  type Place,
  type Quoting,
} from '../bash/places.js'

/** Digits with the padding that `wc` prints, or nothing, which bash reads as 0. */
const NUMBER = /^\s*([-+]?(\d+|0x[\da-f]+)\s*)?$/i

const REQUIRE_BASH_4 =
  '[ "${BASH_VERSINFO-4}" -ge 4 ] || { echo "declare -A needs bash 4 or later: brew install bash" >&2; exit 2; }; '

/** Where bash evaluates a value, `a[$(command)]` would run, so only these values are accepted. */
const SAFE_VALUES: Record<Evaluation, { pattern: RegExp; refusal: string }> = {
  arithmetic: { pattern: /^-?\d+$/, refusal: 'A value put into $(( )) must be a whole number' },
  index: {
    pattern: NUMBER,
    refusal:
      'A value put into an array subscript or ${name:offset:length} must be a whole number. ' +
      'For a text key, write "declare -A name" earlier in the same command',
  },
  comparison: {
    pattern: NUMBER,
    refusal: 'A value that [[ ]] compares as a number must be a whole number',
  },
  variable: {
    pattern: /^\w*(\[(\d+|@)\])?$/,
    refusal: 'A value put after [[ -v must be the name of a variable',
  },
  descriptor: {
    pattern: /^[\p{L}\p{N}_@%+=:,./-]*$/u,
    refusal: 'A value put after >& must be a number or a plain file name. For any file, write &>',
  },
}

/**
 * zx's `quote`. It puts a NUL on each side of the value, as no argument of a command can hold one.
 */
export function markValue(value: string): string {
  if (value.includes('\0')) throw new Error('A value put into $ holds a NUL, which no command can')
  if (Buffer.byteLength(value) >= LIMITS.argumentBytes) {
    throw new Failure(
      'LIMIT_EXCEEDED',
      'A value put into $ is 128 KiB or more. Pass it as a file, or on stdin: $({ input })',
    )
  }
  return `\0${value}\0`
}

/** The command as a person would read it. */
export function withoutMarks(marked: string): string {
  return marked.replaceAll('\0', '')
}

/**
 * The arguments for bash that run a marked command. Values travel as arguments and the script
 * only refers to them, so bash never parses one, whatever quotes stand around it. `rewritten`
 * runs in its place, and has the same values within the same quotes.
 */
export function bindValues(marked: string, rewritten = marked): string[] {
  const parts = rewritten.split('\0')
  const pieces = parts.filter((_, index) => index % 2 === 0)
  const values = parts.filter((_, index) => index % 2 === 1)
  if (values.length === 0) return ['-c', rewritten]

  const syntax = marked.replace(/\0[^\0]*\0/g, MARK)
  const places = placesIn(syntax)
  for (const [index, place] of places.entries()) refuseEvaluated(values[index] ?? '', place)

  let bindings = ''
  let script = ''
  let first = 0
  for (const [index, place] of places.entries()) {
    if (index === first) script += keepLastCharacterLiteral(pieces[index] ?? '', place)
    // A list is one reference, or thousands of files would not fit into the script.
    const listGoesOn = pieces[index + 1] === ' ' && [place, places[index + 1]].every(isPlainWord)
    if (listGoesOn) continue
    // Each gets a variable of its own, since bash 3.2 joins a slice of an array once IFS has changed.
    const name = `__ops${first}`
    const isList = index > first
    bindings += isList
      ? `${name}=("\${@:${first + 1}:${index + 1 - first}}") `
      : `${name}=\${${first + 1}} `
    script += reference(place.quoting, isList ? `\${${name}[@]}` : `\${${name}}`)
    first = index + 1
  }
  const guard = needsTextKeys(syntax, values) ? REQUIRE_BASH_4 : ''
  return ['-c', `${guard}${bindings}; set --; ${script}${pieces.at(-1)}`, 'bash', ...values]
}

/** Whether a value is harmless only as the key of an associative array, which bash 3.2 lacks. */
function needsTextKeys(syntax: string, values: readonly string[]): boolean {
  const asIndexed = syntax.replace(/(?<=\s-[a-z]*)A/g, 'a')
  return (
    asIndexed !== syntax &&
    placesIn(asIndexed).some(
      ({ evaluation }, index) => evaluation === 'index' && !NUMBER.test(values[index] ?? ''),
    )
  )
}

function isPlainWord(place: Place | undefined): boolean {
  return place?.quoting === 'word' && !place.evaluation
}

function refuseEvaluated(value: string, { evaluation }: Place): void {
  const safe = evaluation && SAFE_VALUES[evaluation]
  if (safe && !safe.pattern.test(value)) throw new Error(safe.refusal)
}

function reference(quoting: Quoting, expansion: string): string {
  switch (quoting) {
    case 'word':
      return `"${expansion}"`
    case 'double':
    case 'heredoc':
      return expansion
    case 'single':
      return `'"${expansion}"'`
    case 'ansi':
      return `'"${expansion}"$'`
    case 'replacement':
      // Without quotes, bash 5.2 replaces an & in the value. Before 4.3, bash keeps quotes that
      // stand directly in a replacement, so these go inside another expansion.
      return `\${__ops0+"${expansion}"}`
    case 'comment':
      return ''
    case 'literal-heredoc':
      throw new Error(
        'A value cannot be the delimiter of a here-document, or go into one with a quoted ' +
          'delimiter. Drop the quotes, or use $({ input })',
      )
  }
}
