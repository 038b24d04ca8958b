import { expect, test } from 'vitest'
import { limitEvaluatedInputs } from '../../../tools/adopt/import/evaluated.js'
import { undeclared } from '../../../tools/adopt/import/listed-args.js'
import { InputNames } from '../../../tools/adopt/import/names.js'
import { parseTemplate, Scope } from '../../../tools/adopt/import/scope.js'
import { leniency } from '../../../tools/adopt/import/shell-line.js'

const newScope = () => new Scope(new InputNames(), '.', [])

test.each([
  ['echo "$(sh -c "echo ${word}")"', true],
  ['x=`eval ${word}`', true],
  ['"bash" -c ${word}', true],
  ['sh 2>&1 -c ${word}', true],
  ['bash <<A\necho ${word}\nA', true],
  ['ssh host <<< ${word}', true],
  ['{ echo ${word}; echo; } | sudo bash', true],
  ['a[${word}]=1', true],
  ['[[ ${word} -gt 1 ]]', true],
  ['C:\\Windows\\cmd.exe /c ${word}', true],
  ['echo $(ssh host date) ${word}', false],
  ['# ssh\necho ${word} # | sh', false],
  ['[[ -n x ]] && [ ${word} -gt 1 ]', false],
  ['node tool.js -e ${word} <<< ${word}', false],
])('whether %j reads its input as code: %s', (command, isCode) => {
  const scope = newScope()
  const line = parseTemplate(command, (name) => [
    scope.input(name, name, { type: 'string', description: 'A word' }),
  ])
  limitEvaluatedInputs(scope, line)
  expect('pattern' in scope.inputs.get('word')).toBe(isCode)
})

test.each([
  ['a && b || c 2>&1', undefined],
  ["grep 'a|b;c' . x", undefined],
  ['a; b', 'set +e'],
  ['a &', 'set +e'],
  ['for x in 1 2; do a; done', 'set +e'],
  ['echo "$(a | b)"', 'set +o pipefail'],
  ['a&&. ./env.sh', 'set +e +o pipefail'],
])('%j is made to run as in a plain bash by %s', (line, expected) => {
  expect(leniency(line)).toBe(expected)
})

test.each([
  ['for name in a; do echo ${name}; done', false],
  ['read -p "Who? " name; echo ${name}', false],
  ["sh -c 'name=1; echo ${name}'", false],
  ['echo "set the name=${name}"', true],
  ['echo ready to read ${name} # name=1', true],
])('whether ${name} in %j is an input: %s', (command, isInput) => {
  expect(undeclared('name', command, newScope()) !== undefined).toBe(isInput)
})
