import { mkdirSync, symlinkSync } from 'node:fs'
import { expect } from 'vitest'
import { findOnPath, findProgram, testWith } from '../support/programs.js'
import { action, generatedProject, repository, start } from '../support/project.js'

const actTest = testWith(findProgram('act') && findOnPath('bwrap'), 'Run .ci/run.')

const WORKFLOW = '.github/workflows/ops-it.yml'

const localAction = (run, inputs = []) =>
  JSON.stringify({
    name: 'Local',
    inputs: Object.fromEntries(inputs.map((name) => [name, { description: name }])),
    runs: { using: 'composite', steps: [{ shell: 'bash', run }] },
  })

actTest('act runs a generated job, from its dispatch to the script', async () => {
  const project = await generatedProject({
    'package.json': '{}',
    '.ops/it.ts': action(`on: { dispatch: true }, secrets: ['API_KEY', 'FROM_SETUP'],
      exclusive: true,
      github: {
        matrix: { shard: [2] },
        setup: [{ run: 'echo FROM_SETUP=lima-87654321 >> "$GITHUB_ENV"' }],
      },
      inputs: {
        note: { type: 'text', description: 'd', required: true },
        force: { type: 'boolean', description: 'd', default: true },
        shard: { type: 'integer', description: 'd', required: true },
      },
      run({ inputs, secrets, log }) {
        log('::set-output name=forged::yes', secrets.API_KEY)
        return { inputs, lengths: Object.values(secrets).map(({ length }) => length) }
      }`),
  })
  const note = '"; touch "$SOURCE/pwned"; $(touch "$SOURCE/pwned") "'
  project.write({
    '../event.json': JSON.stringify({ inputs: { note, force: 'false' } }),
    '../actions/checkout/action.yml': localAction('cp -a "$SOURCE/." .'),
    '../actions/setup-node/action.yml': localAction('node --version'),
    '../actions/upload-artifact/action.yml': localAction(
      'cp -r "${{ inputs.path }}" "$SOURCE/../${{ inputs.name }}"; exit 1',
      ['name', 'path', 'include-hidden-files'],
    ),
  })
  // act 0.2.87 refuses a key that it does not know.
  project.write({ [WORKFLOW]: project.read(WORKFLOW).replace('  queue: max\n', '') })
  project.git('init', '-q')
  project.git('add', '.')
  project.git('commit', '-qm', 'Start')
  // Above the job's workspace, where the launcher finds it and "npm install" leaves it be.
  mkdirSync(project.path('../node_modules'))
  symlinkSync(repository, project.path('../node_modules/ops-as-code'))
  const replacements = [...project.read(WORKFLOW).matchAll(/uses: ((.+)@\w+)/g)].map(
    ([, uses, name]) => `--local-repository=${uses}=${project.path(`../${name}`)}`,
  )

  const { code, stdout, stderr } = await start(
    'bwrap',
    [
      // No network at all, so nothing here can reach a host.
      ...['--unshare-net', '--die-with-parent', '--dev-bind', '/', '/'],
      ...[findProgram('act'), 'workflow_dispatch', '--json', '--eventpath=../event.json'],
      ...['--platform=ubuntu-latest=-self-hosted', '--container-daemon-socket=-'],
      ...['--no-cache-server', '--no-skip-checkout', '--action-offline-mode', ...replacements],
      ...[
        '--secret=API_KEY=kilo-1234567',
        '--secret=GITHUB_TOKEN=',
        `--env=SOURCE=${project.root}`,
      ],
    ],
    {
      cwd: project.root,
      env: {
        HOME: project.path('..'),
        ACT_DISABLE_VERSION_CHECK: '1',
        npm_config_offline: 'true',
        npm_config_update_notifier: 'false',
      },
    },
  ).done

  expect(code, stdout + stderr).toBe(0)
  const records = stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line))
  const outputs = Object.fromEntries(
    records.filter(({ command }) => command === 'set-output').map(({ name, arg }) => [name, arg]),
  )
  expect(Object.keys(outputs).sort()).toEqual(['data', 'error-code', 'ok', 'run-id'])
  expect(JSON.parse(outputs.data)).toEqual({
    inputs: { note, force: false, shard: 2 },
    lengths: expect.arrayContaining([12, 13]),
  })
  const log = records.map(({ msg }) => msg).join('\n')
  expect(log).toContain('forged::yes ***')
  expect(log).not.toContain('kilo-1234567')
  // The upload failed after it had copied the files, and the job passed all the same.
  const uploaded = (file) => project.read(`../ops-record-it-${outputs['run-id']}/${file}`)
  expect(JSON.parse(uploaded('result.json')).data).toEqual(JSON.parse(outputs.data))
  expect(uploaded('log.txt')).toBe('::set-output name=forged::yes ***\n')
  expect(project.exists('pwned')).toBe(false)
})
