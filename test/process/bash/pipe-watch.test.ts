import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { PipeWatch } from '../../../tools/process/bash/pipe-watch.js'
import { isOldBash } from '../../support/programs.js'

const TELLS_A_CLOSED_READER = process.platform === 'linux' && !isOldBash()
const IGNORES_SIGPIPE = "(trap '' PIPE; yes)"

test.each([
  ['yes | head -1', 0, 'y\n', []],
  ['x=$(yes | cat | head -1); if yes | grep -q y; then echo $x; fi', 0, 'y\n', []],
  ['while :; do echo y; done | head -1 && echo on', 0, 'y\non\n', []],
  ['cat <<E | tr a b # c\na $(yes | head -1)\nE', 0, 'b y\n', []],
  ['echo `yes | head -1` "a | b"; case a in a|b) echo c;; esac', 0, 'y a | b\nc\n', []],
  ['false || echo $? | cat', 0, '1\n', []],
  [`${IGNORES_SIGPIPE} | head -1`, 0, 'y\n', []],
  [`${IGNORES_SIGPIPE} | head -1; echo on`, 1, 'y\n', [IGNORES_SIGPIPE]],
  ['(sleep 0.1; exit 3) | true', 3, '', ['(sleep 0.1; exit 3)']],
  TELLS_A_CLOSED_READER
    ? ['(exit 141) | cat', 141, '', ['(exit 141)']]
    : ['(exit 141) | cat', 0, '', []],
  ['yes | false', 1, '', ['false']],
  ['echo a | while read -r x; do false; echo $x; done', 1, '', [expect.stringMatching(/^while/)]],
  ['false | cat || true; false', 1, '', []],
])('%s', (command, code, stdout, parts) => {
  const watch = new PipeWatch(command)
  const done = spawnSync('bash', ['--norc', '-euo', 'pipefail', '-c', watch.script], {
    encoding: 'utf8',
  })
  const { isForgiven, failedParts } = watch.verdict(done.status, () => done.stderr)
  const named = failedParts.map((part) => part.command.trim())
  expect(isForgiven ? [0, done.stdout, []] : [done.status, done.stdout, named]).toEqual([
    code,
    stdout,
    parts,
  ])
})
