import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { bindValues, markValue } from '../../../tools/process/worker/bind-values.js'
import { findOnPath, isOldBash, testWith } from '../../support/programs.js'

const bash = (template, ...values) =>
  execFileSync(
    'bash',
    ['--norc', ...bindValues(template.replaceAll('@', () => markValue(values.shift())))],
    {
      encoding: 'utf8',
    },
  )

const SCRAPS = [
  '"',
  "'",
  '`',
  '$(echo run)',
  '`echo run`',
  '\\',
  ' ',
  '\n',
  '*',
  '$HOME',
  '${x}',
  ';',
  '#',
  '!',
  'EOF',
  ')',
  '~',
  '中',
  'a',
]
const anyValue = fc
  .array(fc.constantFrom(...SCRAPS), { maxLength: 6 })
  .map((parts) => parts.join(''))

test.each([
  'printf %s \\<@\\>',
  'printf %s "<@>"',
  "printf %s '<@>'",
  "printf %s $'<@>'",
  'printf %s "$(printf %s "<@>")"',
  'printf %s "$(printf %s \\<@\\>)"',
  'printf %s "`printf %s \\<@\\>`"',
  'f() { printf %s "<@>"; }; f other',
  "# it's a comment\nprintf %s \\<@\\>",
  ': "it\'s" \'a "\' \\" $((1 << 2)) <<< x; (printf %s "<@>")',
  "cat >/dev/null <<'A'\nit's\nA\nprintf %s '<@>'",
  'x="<@>"; printf %s "${unset:-$x}"',
])('a value arrives as literal text in: %s', (template) => {
  fc.assert(
    fc.property(anyValue, (value) => void expect(bash(template, value)).toBe(`<${value}>`)),
    { seed: 1, numRuns: 25 },
  )
})

// If the parser loses its place in one of these, the values after it are quoted wrongly.
test.each([
  `: 'a\\' '"' '$(' $'\\'' a#'\n' \${#x}`,
  `: # it's "$( \\`,
  ': "`: a`" "$( (:) )" "$(( (1) ))" "$[1]"; (( 1 ))',
  ": #it's",
  ': "a <<A"',
  ': <<A # a comment\nit\'s "\nnot A\nA',
  ": <<-A\n\tit's\n\tA",
  ": <<A <<'B'\nB\n'\nA\n$( `\nB",
  ': <<A "a\nb"\nA',
  `: <<A\nan A, 'x\nnot A\n"\nA`,
  `: <<'A' <<B\nan A, 'x $(\nB\nA\n"\nB`,
  `: <<A\n'\nA\n: '\n' # '`,
])('a value is still literal text after: %j', (before) => {
  const value = `a  'b' "c"`
  const printed = bash(`${before}\nprintf '[%s]' @ "@" '@' $'\\x41@\\x42'`, ...Array(4).fill(value))
  expect(printed).toBe(`[${value}][${value}][${value}][A${value}B]`)
})

test.each([
  ['printf "[%s]" "$(: a)@" "`: a`@" "$( (:); printf "<%s>" @)"', '[a  b][a  b][<a  b>]'],
  ['printf "[%s]" "@ @" @-@ \'\\@\' \'$@\'', '[a  b a  b][a  b-a  b][\\a  b][$a  b]'],
  ["cat <<A\n'@' $(printf '<%s>' @)\nA", "'a  b' <a  b>\n"],
  ['printf @ # and @', 'a  b'],
])('keeps each value whole in: %j', (template, expected) => {
  expect(bash(template, ...Array(6).fill('a  b'))).toBe(expected)
})

test('a list of thousands fits into the script', () => {
  const values = Array.from({ length: 10_000 }, (_, index) => `f ${index}`)
  const template = `printf '%s\\n' ${values.map(() => '@').join(' ')}`
  expect(bash(template, ...values) === `${values.join('\n')}\n`).toBe(true)
})

test('a value in a here-document cannot end it or run', () => {
  const value = "it's\nEOF\n$(echo run)"
  expect(bash('cat <<EOF\n"@"\nEOF\necho @', value, 'a  b')).toBe(`"${value}"\na  b\n`)
})

test('neighbouring values keep their boundaries, and an empty one stays an argument', () => {
  expect(bash("printf '[%s]' x@ @ @y", 'a', '', 'b c')).toBe('[xa][][b cy]')
})

test('a backslash or a dollar right before a value stays text', () => {
  expect(bash('printf "[%s]" "\\@" "$@" \\@', 'a b', 'c d', 'e f')).toBe('[\\a b][$c d][\\e f]')
})

test('arithmetic takes whole numbers only, since bash would evaluate anything else', () => {
  expect(bash('echo $(( (@ + 1) * 2 ))', '20')).toBe('42\n')
  const places = [
    'echo $((@))',
    'echo "$[@]"',
    'echo $[@]',
    '(( @ ))',
    '(( ((1)) + @ ))',
    ': <<A\n$((@))\nA',
  ]
  for (const place of places) expect(() => bash(place, 'a[$(echo run)]')).toThrow('whole number')
})

test('refuses a value where bash would never expand it, and one with a NUL', () => {
  expect(() => bash("cat <<'EOF'\n@\nEOF", 'x')).toThrow('quoted delimiter')
  expect(() => markValue('a\0b')).toThrow('NUL')
})

test('takes the longest value that Linux does, and refuses one byte more', () => {
  expect(bash('x=@; echo ${#x}', 'a'.repeat(131_071))).toBe('131071\n')
  expect(() => markValue('a'.repeat(131_072))).toThrow('128 KiB')
})

/** For syntax that bash 3.2 lacks or misreads. */
const unlessOldBash = (cases) => (isOldBash() ? [] : cases)

const AWKWARD = `a  *&\\&'"$(echo run)}`

test.each([
  ...unlessOldBash([
    ['printf %s "$(case a in a) printf "<%s>" @;; esac)"', '<@>'],
    ['printf %s "$(case a in a) :;; esac; printf %s \'<@>\')"', '<@>'],
    ['declare -A m=([@]=1); m[@]+=2; printf %s "${m[@]}" "${!m[*]}"', '12@'],
  ]),
  ['printf "<%s>" ${x:-@} "${x:-@}" "${x:-"@"}" ${x:-\'@\'}', '<@><@><@><@>'],
  ['printf "<%s>" "${x:-\'@\'}" "${x:-"it\'s"}" @', "<'@'><it's><@>"],
  ['printf "<%s>" ${x:-a #b} @', '<a><#b><@>'],
  ['x=@-@; printf "<%s>" "${x#@}" "${x%@}" "${x/@/.}" "${x#\'@\'}"', '<-@><@-><.-@><-@>'],
  ['x=1-2; printf "<%s>" "${x/-/@}"; y=${x/-/@}; printf "<%s>" "$y"', '<1@2><1@2>'],
  ["x=@-; cat <<A\n${x#@} ${y:-'@'} ${x/-/@}\nA", "- '@' @@\n"],
  ['printf %s "`printf "<%s>" \\"@\\"`"', '<@>'],
  ['x=`y=\\`printf "<%s>" @ "@"\\`; printf %s "$y" \'@\'`; printf %s "$x"', '<@><@>@'],
  ['x=`printf "<%s>" $@ \\\\@`; printf %s "$x"', '<$@><\\@>'],
  ['x=`: # a comment`; printf "<%s>" @', '<@>'],
  ["cat <<A\n A\n'@'\nA", " A\n'@'\n"],
  ["cat <<'A B'\nA B\nprintf '<%s>' @", '<@>'],
  ["cat <<A\na\\\nA\n'@'\nA", "aA\n'@'\n"],
  ['cat <<A; x=$(\nprintf "<%s>" @\n)\nA\nprintf %s "$x"', '<@>'],
  ['((printf "<%s>" @); :); printf %s "$((printf "<%s>" @); :)"', '<@><@>'],
  ['printf "<%s>" $(:)#@ a\\ #@', '<#@><a #@>'],
  ["printf '<%s>' $'$@'; x=$$@; printf %s \"${x#$$}\"", '<$@>@'],
  ['a=(@ [3]=@); a[4]=@; printf %s "${a[*]}"', '@ @ @'],
  ['echo $(( $(printf %s @ | wc -l) + 1 ))', '1\n'],
  ['for ((i = 0; i < 1; i++)); do printf "<%s>" @; done', '<@>'],
  ['[[ @ == @ && x != @ && @ =~ ^@$ ]] && case @ in @) echo same;; esac', 'same\n'],
])('a value is literal text in: %j', (template, expected) => {
  expect(bash(template, ...Array(9).fill(AWKWARD))).toBe(expected.replaceAll('@', () => AWKWARD))
})

test.each([
  ['a=(x y); echo ${a[@]}', 'y'],
  ['a=(x y); echo "${a[@]}"', 'y'],
  ['a=(x y); echo "${a[${b:-@}]}"', 'y'],
  ['a[@]=y; echo ${a[1]}', 'y'],
  ['declare a[@]=y; echo ${a[1]}', 'y'],
  ['a=([@]=y); echo ${a[1]}', 'y'],
  ['x=abc; echo ${x:@}', 'bc'],
  ['x=abc; echo "${x:0:@}"', 'a'],
  ['x=abc; cat <<A\n${x:@}\nA', 'bc'],
  ['[[ @ -eq 1 ]] && echo y', 'y'],
  ['[[ ! 2 -lt "@" ]] && echo y', 'y'],
  ["[[ 1 -ge '@' ]] && echo y", 'y'],
  ['for ((i = @; i < 2; i++)); do echo $i; done', '1'],
  ...unlessOldBash([['[[ -v @ ]] || echo y', 'y']]),
  ['echo y >&@', 'y'],
])('a value that bash would evaluate must be harmless in: %j', (template, expected) => {
  expect(bash(template, '1')).toBe(`${expected}\n`)
  expect(() => bash(template, 'a[$(echo run)]')).toThrow(/^A value .* must be/)
})

test.each(['IFS=,', 'IFS=', "IFS=$'\\n'", 'unset IFS'])('a list stays a list after %s', (ifs) => {
  expect(bash(`${ifs}; printf '[%s]' @ @ @ x@`, 'a,b', '', 'c\nd e', ',')).toBe(
    '[a,b][][c\nd e][x,]',
  )
})

test.runIf(isOldBash())('bash 3.2 never evaluates what was meant as a text key', () => {
  expect(() => bash('declare -A m; m[@]=1', 'a[$(echo run >&2)]')).toThrow(/needs bash 4[^\n]*\n$/)
})

test('[[ ]] still compares a padded, negative or empty number', () => {
  expect(bash('[[ @ -eq 3 && @ -lt @ ]] && echo y', '   3', '-1', '')).toBe('y\n')
})

test('refuses a value as the delimiter of a here-document', () => {
  expect(() => bash('cat <<@\nx\nA', 'A')).toThrow('delimiter')
})

testWith(findOnPath('zsh'), 'Install zsh: apt-get install zsh')(
  'a value is literal text after syntax that only zsh has',
  () => {
    const template = `for x (a) printf '<%s>' "@"; printf '<%s>' \${(U)x} '@' @ "\${x/a/@}"`
    const args = bindValues(template.replaceAll('@', () => markValue(AWKWARD)))
    const printed = execFileSync('zsh', ['-f', ...args], { encoding: 'utf8' })
    expect(printed).toBe('<@><A><@><@><@>'.replaceAll('@', () => AWKWARD))
  },
)
