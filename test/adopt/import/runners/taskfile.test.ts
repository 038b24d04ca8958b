import { expect } from 'vitest'
import { typeErrors } from '../../../support/type-check.js'
import { asOnWindows, runnerProject, testWithRunner } from './support.js'

const test = testWithRunner('task')

const FILES = {
  'taskfile.dist.yaml': `version: '3'
silent: true
vars:
  REGION: eu
  FLAT: flat
  RAN: { sh: touch ran }
includes:
  web: { taskfile: ./web, dir: ./web, excludes: [left-out] }
  flat: { taskfile: '{{.FLAT}}.yml', flatten: true }
  hidden: { taskfile: flat.yml, internal: true }
  absent: { taskfile: absent.yml, optional: true }
tasks:
  # Print what comes in
  echo: cat; exit 4
  deploy:
    desc: Ship it
    aliases: [d]
    requires:
      vars: [REGION, { name: ENV, enum: [dev, prod] }, IMAGE_TAG]
    cmd: echo {{.ENV}} {{.IMAGE_TAG}} {{.REGION}}
  ship:
    cmds:
      - task: deploy
        vars: { ENV: dev }
  login:
    requires: { vars: [API_TOKEN] }
  check: ['echo check {{.CLI_ARGS}}']
  wipe:
    internal: true
    prompt: Wipe {{.REGION}}?
  start:*: echo start {{index .MATCH 0}}
  start:all: echo all
`,
  'web/Taskfile.yml': `version: '3'
includes:
  deep: ../flat.yml
tasks:
  build:
    deps: [':wipe']
    cmd: basename $PWD
  left-out: echo
`,
  'flat.yml': `version: 3\ntasks:\n  plain: echo plain\n`,
}

test('the tasks that Task lists become actions, and nothing of the file runs', async () => {
  const project = runnerProject('task', FILES)
  const { names, skipped } = await project.import()
  expect(project.exists('ran')).toBe(false)
  const listing = await project.tool(['--list-all', '--json', '--no-status'])
  const { tasks } = JSON.parse(listing.stdout) as { tasks: { name: string }[] }
  expect(names).toEqual(tasks.map(({ name }) => name).sort())
  expect(skipped).toEqual([])
  expect(project.action('echo').description).toBe('Print what comes in')
  expect(project.action('login')).toMatchObject({ args: [], secrets: ['API_TOKEN?'] })
  expect(project.action('web-build')).toMatchObject({
    category: 'web',
    confirm: 'Wipe <REGION>?',
    sources: ['taskfile.dist.yaml', 'web/Taskfile.yml', 'flat.yml'],
  })
  expect(typeErrors(project)).toEqual({})
  await project.agree(['echo'], ['echo'], 'piped\n', 'piped\n')
  await project.refuses(['web:build'], /approv/)
  expect((await project.ops(['web:build', '--yes'])).stdout).toMatch(/web\n$/)
})

test('required variables, a wildcard and CLI_ARGS are inputs that never run as code', async () => {
  const project = runnerProject('task', FILES)
  await project.import()
  await project.agree(['d', 'prod', 'v1'], ['d', 'ENV=prod', 'IMAGE_TAG=v1'], 'prod v1 eu\n')
  await project.agree(['ship', '--image-tag=v2'], ['ship', 'IMAGE_TAG=v2'], 'dev v2 eu\n')
  await project.agree(['check', '--', '-v', 'a'], ['check', '--', '-v', 'a'], 'check -v a\n')
  await project.agree(['start', 'db'], ['start:db'], 'start db\n')
  await project.refuses(['deploy', 'dev', '$(touch pwned)'], /must be text that matches/)
  // Task quotes these, but then expands them as a template.
  await project.refuses(['check', '--', '{{"\\x27"}}; touch pwned #'], /must be text that matches/)
  await project.refuses(['start', '--match=all'], /must be text that matches/)
})

test('a Taskfile saved on Windows gives the same scripts', async () => {
  const [clean, saved] = [runnerProject('task', FILES), runnerProject('task', asOnWindows(FILES))]
  const report = await clean.import()
  expect(await saved.import()).toEqual(report)
  for (const { file } of report.imported) expect(saved.read(file)).toBe(clean.read(file))
})

test('a remote include is reported, and not fetched', async () => {
  const text = 'version: 3\nincludes:\n  far: http://127.0.0.1:9/Taskfile.yml\ntasks:\n  a: echo\n'
  const { names, reasons } = await runnerProject('task', { 'Taskfile.yml': text }).import()
  expect(names).toEqual(['a'])
  expect(reasons).toEqual({ 'far:*': expect.stringMatching(/Line 3 .* Copy it in/) })
})

test.for([
  ['version: 3\ntasks:\n\ta: echo\n', /Taskfile\.yml is not valid YAML: .* line 3/],
  ['version: 3\nincludes:\n  a: gone.yml\n', /includes gone\.yml at line 3, which is missing/],
  ['version: 3\nincludes:\n  a: .\n', /in a circle, at line 3/],
  ['tasks:\n  a: echo\n', /version: '3'/],
])('refuses %j as Task does', async ([text, message]) => {
  const project = runnerProject('task', { 'Taskfile.yml': String(text) })
  await project.refuses(['import'], message as RegExp)
  expect(project.exists('.ops')).toBe(false)
  expect((await project.tool(['a'])).code).not.toBe(0)
})
