import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { visible } from '../../tools/base/visible.js'
import { shellWord } from '../../tools/generate/shell.js'
import { yamlString } from '../../tools/generate/yaml.js'
import { findProgram, testWith } from '../support/programs.js'

const pieces = [
  ...'\'"`$\\{}[]()*?~!#&|;<>=:,%@-/. \t\n\r\x01\x1b\x7f\x85\xa0\u2028\u202e\ufeff\uffffa1é中😀\u{e0041}',
  ...['$(exit 9)', '${HOME}', '{a,b}', '=ls', 'null', 'yes', '1e3', ': ', ' #', '---', '\\x41'],
]
const userText = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 6 })
const texts = [...pieces, ...fc.sample(userText, { seed: 1, numRuns: 2000 })]

for (const shell of ['bash', 'zsh']) {
  testWith(findProgram(shell), 'Run .ci/run.')(
    `${shell} reads any text back from shellWord`,
    () => {
      const words = texts.map(shellWord)
      const input = `printf '%s\\0' ${words.join(' ')}`
      const printed = execFileSync(shell, { input, encoding: 'utf8', env: { LC_ALL: 'C.UTF-8' } })
      expect(printed.split('\0').slice(0, -1)).toEqual(texts)
      expect(words.filter((word) => visible(word) !== word)).toEqual([])
    },
  )
}

test('shellWord quotes no more than it must', () => {
  expect(['--a=b/c', 'a b', 'a\nb'].map(shellWord)).toEqual(['--a=b/c', "'a b'", "$'a\\x0ab'"])
})

test.each(['1.1', '1.2'])('YAML %s reads any text back from yamlString', (version) => {
  const scalars = [...texts, '\0'].map(yamlString)
  const document = scalars.map((scalar) => `- ${scalar}: ${scalar}\n`).join('')
  expect(parse(document, { version })).toEqual([...texts, '\0'].map((text) => ({ [text]: text })))
  // Other parsers refuse these, or take them for a line break.
  // eslint-disable-next-line no-control-regex
  expect(scalars.join('')).not.toMatch(/[\0-\x1f\x7f-\x9f\u2028\u2029\ufeff\uffff]/)
})
