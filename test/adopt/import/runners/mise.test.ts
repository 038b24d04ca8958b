import { expect } from 'vitest'
import { typeErrors } from '../../../support/type-check.js'
import { HOSTILE } from '../support.js'
import { runnerProject, testWithRunner } from './support.js'

const test = testWithRunner('mise')

const FILES = {
  'mise.toml': `[env]
RAN = "{{ exec(command='touch ran') }}"
[tasks]
short = "printf '%s\\\\n'"
echo = "cat; exit 4;"
[tasks.deploy]
description = "Ship it"
alias = "d"
usage = '''
arg "<env>" help="Where to" { choices "dev" "prod"; }
arg "[first_word]"
arg "[size]" default="1"
flag "-v --verbose"
flag "--color" negate="--no-color" default=#true
flag "--region <region>" default="eu"
'''
run = 'printf "%s|" "$usage_env" "$usage_first_word" "$usage_size" "$usage_verbose" "$usage_color" "$usage_region"; echo'
[tasks.spliced]
usage = 'arg "<words>" var=#true'
run = 'echo {{ usage.words | join(sep="+") }}'
[tasks.older]
run = 'echo "{{arg(name="file", default="all")}}" {{option(name="level", default="1")}}'
[tasks.python]
shell = "python3 -c"
run = "x ="
[tasks.nested]
run = "mise run db:seed"
[tasks.wipe]
hide = true
confirm = "Wipe it?"
run = "true"
[tasks.release]
depends = ["wi*"]
`,
  '.config/mise/config.toml':
    '[tasks.more]\nrun = "echo more"\n[tasks.short]\nrun = "overridden"\n',
  '.mise/tasks/db/seed.sh': `#!/bin/sh
#MISE description="Seed the database"
# [MISE] depends=["more"]
#USAGE flag "--rows <n>"
echo "$usage_rows $DB_PASSWORD"
`,
  '.mise/tasks/db/_default': '#!/bin/sh\nprintf "%s\\n" "$@"\n',
  '.mise/tasks/notes.txt': 'Not executable',
}

test('the tasks that mise lists become actions, and no template runs', async () => {
  const project = runnerProject('mise', FILES)
  const { names, skipped } = await project.import()
  expect(project.exists('ran')).toBe(false)
  const tasks = JSON.parse((await project.tool(['tasks', '--json'])).stdout) as { name: string }[]
  expect(names).toEqual(tasks.map(({ name }) => name).sort())
  expect(skipped).toEqual([])
  expect(project.action('db-seed')).toMatchObject({
    description: 'Seed the database',
    category: 'db',
    args: [{ name: 'rows' }],
    secrets: ['DB_PASSWORD?'],
    sources: ['.config/mise/config.toml', 'mise.toml', '.mise/tasks/db/seed.sh'],
  })
  expect(project.action('release').confirm).toBe('Wipe it?')
  expect(project.action('nested').secrets).toEqual(['DB_PASSWORD?'])
  expect(project.action('python').args[0]?.pattern).toBeDefined()
  expect(project.action('echo').args).toEqual([])
  expect(typeErrors(project)).toEqual({})
  await project.agree(['echo'], ['run', 'echo'], 'piped\n', 'piped\n')
  await project.agree(['release', '--yes'], ['run', '--yes', 'release'], '')
})

test('usage gives inputs, which are limited only where a template takes them', async () => {
  const project = runnerProject('mise', FILES)
  await project.import()
  await project.agree(
    ['d', 'dev', HOSTILE],
    ['run', 'd', 'dev', HOSTILE],
    `dev|${HOSTILE}|1||true|eu|\n`,
  )
  await project.agree(
    ['deploy', 'prod', '--size=2', '--verbose', '--no-color', '--region=us'],
    ['run', 'deploy', '--', '-v', '--no-color', '--region=us', 'prod', '', '2'],
    'prod||2|true|false|us|\n',
  )
  await project.agree(['spliced', 'a', 'b'], ['run', 'spliced', 'a', 'b'], 'a+b\n')
  await project.agree(['older', '--level=2'], ['run', 'older', '--level=2'], 'all 2\n')
  for (const name of ['short', 'db']) {
    await project.agree(
      [name, '--', '-x', HOSTILE],
      ['run', name, '-x', HOSTILE],
      `-x\n${HOSTILE}\n`,
    )
  }
  await project.refuses(['spliced', '$(touch pwned)'], /must be text that matches/)
  await project.refuses(['older', '$(touch pwned)'], /must be text that matches/)
})

test.for([
  { '.mise.toml': '\ufeff[tasks.a]\r\nrun = "echo a"\r\n' },
  { '.config/mise.toml': 'tasks.a = "echo a"' },
  { 'mise/config.toml': 'task_config.includes = ["more.toml"]', 'more.toml': 'a = "echo a"' },
  { '.config/mise/conf.d/one.toml': 'tasks.a = "echo a"' },
  { 'mise-tasks/a': '#!/bin/sh\necho a' },
])('finds the task in %o', async (files) => {
  const project = runnerProject('mise', files as Record<string, string>)
  expect((await project.import()).names).toEqual(['a'])
  expect(await project.ops(['a'])).toMatchObject({ code: 0, stdout: 'a\n' })
})

test("a script's header may span lines, and repeat a key", async () => {
  const script =
    '#!/bin/sh\n#MISE alias="x"\n#MISE alias=[\n#MISE   "b]", "c",\n#MISE ]\n#USAGE arg "<x>"\n'
  const project = runnerProject('mise', { 'mise-tasks/a': script })
  await project.import()
  expect(project.action('a')).toMatchObject({ aliases: ['c'], args: [{ name: 'x' }] })
})

test('a broken file is refused with its line, and a broken usage skips its task', async () => {
  const project = runnerProject('mise', { 'mise-tasks/a': '#!/bin/sh\n#MISE alias=b\n' })
  await project.refuses(['import'], /mise-tasks\/a is not valid TOML: .* line 2/)
  project.write({ 'mise.toml': `[tasks.b]\nusage = 'arg "<a'\n` })
  project.remove('mise-tasks')
  expect((await project.import()).reasons).toEqual({ b: expect.stringContaining('not valid KDL') })
  expect(project.exists('.ops')).toBe(false)
})
