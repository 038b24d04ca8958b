import { execFileSync } from 'node:child_process'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { COMMANDS } from '../../../tools/surfaces/cli/commands.js'
import { candidates } from '../../../tools/surfaces/cli/completion/candidates.js'
import { escapeWithin, readLine } from '../../../tools/surfaces/cli/completion/shell-line.js'
import { findOnPath, isOldBash, testWith } from '../../support/programs.js'
import { action, config, createProject, generatedProject, waitFor } from '../../support/project.js'
import { openTerminal } from '../../support/terminal.js'

const CHOICES = ['a $(touch ran) `touch ran`', "b it's", 'c "x" !! *;y', 'd:e=f\\g', '生产 环境']
const FILES = {
  '.ops/ops.config.ts': config(
    "toolsets: { ship: { description: 'Ships', actions: ['db-migrate'] } }",
  ),
  '.ops/db/migrate.ts': action(
    `agentTool: true, command: 'true', inputs: {
      env: { type: 'choice', description: 'Where: $(touch ran)', options: ${JSON.stringify([...CHOICES, 'z\nz'])} },
      dryRun: { type: 'boolean', description: 'Only show', default: true },
      file: { type: 'path', description: 'Which' },
    }`,
    "import fs from 'node:fs'; fs.writeFileSync('loaded', '')",
  ),
  '.ops/deploy.ts': action("command: 'true', callers: ['ci']"),
  '.ops/dev.ts': action("command: 'sleep 9', service: { ready: { log: 'up' } }"),
  '.ops/docs.ts': action("command: 'true', when: { files: ['book.toml'] }"),
  'some notes.txt': '',
}

test('offers commands, ids, flags and values', async () => {
  const project = await generatedProject(FILES)
  const repository = { root: project.root, ...project.readJson('.ops/generated/actions.json') }
  const offer = async (line) => {
    const before = line.split(' ')
    const typed = before.pop()
    const offered = await candidates(repository, before, typed)
    return offered === 'files' ? offered : offered.map(({ word }) => word).join(' ')
  }
  const expected = {
    ho: 'hooks',
    'hooks ': 'install uninstall run',
    'mcp ': 'install --toolset --trust-worktree --help',
    'mcp --toolset ': 'ship',
    'mcp install c': 'claude cursor codex copilot',
    'run ': 'db-migrate dev',
    'run --inputs x.json --yes db/m': 'db/migrate',
    'show de': 'deploy dev',
    'service start ': 'dev',
    'call ': 'db_migrate',
    'run db:migrate --d': '--dry-run',
    'run db-migrate --dry-run --no': '--no-dry-run',
    'run db-migrate --dry-run=f': 'false',
    'run db-migrate --env b': "b it's",
    'run db-migrate --file ': 'files',
    'run nothing --y': '--yes',
    'diff main --fail-on=': 'widened breaking',
    'panel --no': '--no-open',
    'nonsense ': '',
  }
  for (const [line, words] of Object.entries(expected)) expect(await offer(line), line).toBe(words)
  const first = new Set(COMMANDS.map(({ usage }) => usage.split(' ')[0]))
  expect(await offer('')).toBe([...first, 'db-migrate', 'dev'].join(' '))
})

test('completes commands without a usable catalog, and names the shells that it knows', async () => {
  const project = createProject()
  const ask = async () => (await project.ops(['__complete', 'bash', 'ops doc', 'doc'])).stdout
  expect(await ask()).toBe('words\ndoctor\n')
  project.write({ '.ops/generated/actions.json': '<<<<<<<' })
  expect(await ask()).toBe('words\ndoctor\n')
  expect(await project.ops(['completion', 'fish'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('bash or zsh'),
  })
})

test('bash, and the reader of a line, both take escaped text literally', () => {
  const unit = fc.constantFrom(...'a \'"$`\\;*(){},~#!=:<&é😀')
  const texts = fc.sample(fc.string({ unit, minLength: 1, maxLength: 8 }), {
    seed: 1,
    numRuns: 200,
  })
  for (const quote of ['', "'", '"']) {
    const line = texts.map((text) => quote + escapeWithin(quote, text) + quote).join(' ')
    expect(readLine(line)).toEqual({ words: texts, openQuote: '' })
    const printed = execFileSync('bash', ['--norc', '-c', `printf '%s\\n' ${line}`])
    expect(printed.toString()).toBe(`${texts.join('\n')}\n`)
  }
})

const shellTest = testWith(
  findOnPath('tmux') && findOnPath('zsh'),
  'Install tmux and zsh: apt-get install tmux zsh',
)

shellTest.for([
  ['bash', 'bash --norc', '.ops/ops completion bash > saved; source saved'],
  ['zsh', 'zsh -f', 'source <(SHELL=/bin/zsh .ops/ops completion)'],
])('Tab gives literal words in %s, and loads no script', async ([, shell, load]) => {
  const project = await generatedProject(FILES)
  project.install()
  project.remove('loaded')
  project.remove('.ops/.state')
  const terminal = openTerminal(project, shell, { env: { HOME: project.path('..') } })
  terminal.type(
    `bindkey -e; ${load}; alias ops=.ops/ops; last() { printf "%s\\n" "\${@: -1}" >> got; }`,
  )
  terminal.type('Enter', 'echo "is"ready', 'Enter')
  await terminal.shows('isready')

  const cases = [
    ['ops doc', 'doctor'],
    ['.ops/ops run db:mi', 'db:migrate'],
    ['ops run db-migrate --dr', '--dry-run'],
    ['ops run db-migrate --env=a', `--env=${CHOICES[0]}`],
    ['ops run db-migrate --env "a', CHOICES[0]],
    ["ops run db-migrate --env='b", `--env=${CHOICES[1]}`],
    ['ops run db-migrate --env b\\ i', CHOICES[1]],
    ['ops run db-migrate --env "c', CHOICES[2]],
    ['ops run db-migrate --env c', CHOICES[2]],
    ['ops run db-migrate --env=d:e', `--env=${CHOICES[3]}`],
    ['ops run db-migrate --env=生', `--env=${CHOICES[4]}`],
    ['ops run db-migrate --env=z', '--env=z'],
    ['ops run db-migrate --file=so', '--file=some notes.txt'],
    ['ops run so', shell.startsWith('bash') && isOldBash() ? 'some notes.txt' : 'so'],
  ]
  const got = () => (project.exists('got') ? project.read('got').split('\n').slice(0, -1) : [])
  for (const [index, [line]] of cases.entries()) {
    terminal.type(line, 'Tab', 'C-a', 'last ', 'Enter')
    await waitFor(() => got().length > index).catch(() => expect.fail(terminal.screen()))
  }
  expect(got()).toEqual(cases.map(([, word]) => word))
  expect(['ran', 'loaded'].filter(project.exists)).toEqual([])
})
