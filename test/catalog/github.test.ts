import { expect, test } from 'vitest'
import { cronFault } from '../../tools/catalog/cron.js'
import { action, createProject, generatedProject } from '../support/project.js'

test.each(['0 3 * * 1', '*/5 * * * *', '20/15 1,13 1-15 JAN-jun mon-fri', ' 0,58\t3 * * * '])(
  'takes the schedule %j',
  (cron) => expect(cronFault(cron)).toBeUndefined(),
)

test.each([
  ['@daily', 'five fields'],
  ['0 0 3 * * 1', 'five fields'],
  ['60 * * * *', 'bad minute'],
  ['*/0 * * * *', 'bad minute'],
  ['0 5-2 * * *', 'bad hour'],
  ['0 0 0 * *', 'bad day'],
  ['0 0 L * *', 'bad day'],
  ['0 0 1 june *', 'bad month'],
  ['0 0 * * 7', 'bad weekday'],
  ['* * * * *', 'too frequent'],
  ['0,58 * * * *', 'too frequent'],
])('refuses the schedule %j', (cron, fault) => expect(cronFault(cron)).toContain(fault))

const DISPATCH = 'on: { dispatch: true }'
const input = (name, more = '') => `${name}: { type: 'integer', description: 'd', ${more} }`
const many = Array.from({ length: 26 }, (_, index) => input(`n${index}`))

const BROKEN = {
  cron: ["on: { schedule: ['0 3 * * 1', '@daily'] }", /:4:\d+ the schedule "@daily"/],
  zone: ["on: { schedule: { cron: '0 3 * * 1', timezone: 'CEST' } }", /unknown timezone "CEST"/],
  cased: ["on: { schedule: [{ cron: '0 3 * * 1', timezone: 'asia/tokyo' }] }", /as "Asia\/Tokyo"/],
  queue: ["on: { mergeGroup: { branches: ['!main'] } }", /"branches" only excludes/],
  excludes: ["on: { push: { tags: ['**', '!a'], paths: ['!docs/**'] } }", /"paths" only excludes/],
  misspelt: ['on: { pull_request: true }', /Did you mean "pullRequest"/],
  scope: [`${DISPATCH}, github: { permissions: { content: 'write' } }`, /Did you mean "contents"/],
  family: [`${DISPATCH}, secrets: ['AWS_*']`, /cannot give "AWS_\*"/],
  reached: [`${DISPATCH}, needs: ['local']`, /List the names in \.ops\/local\.ts/],
  required: [`on: { push: true }, inputs: { ${input('n', 'required: true')} }`, /"n" is required/],
  callers: [`${DISPATCH}, callers: ['cli']`, /Add "ci"/],
  terminal: [`${DISPATCH}, interactive: true`, /has no terminal/],
  server: [`${DISPATCH}, service: { ready: { port: 1 } }`, /never ends/],
  many: [`${DISPATCH}, inputs: { ${many} }`, /at most 25 inputs/],
  twins: [`${DISPATCH}, inputs: { ${input('aB')}, ${input('ab')} }`, /ignores case/],
  pasted: [`${DISPATCH}, github: { setup: [{ run: 'echo \${{ github.head_ref }}' }] }`, /as code/],
  step: [`${DISPATCH}, github: { setup: [{ name: 'x' }] }`, /either "run" or "uses"/],
  axis: [
    `${DISPATCH}, inputs: { ${input('n')} }, github: { matrix: { n: ['x'] } }`,
    /value of "n"/,
  ],
  computed: [
    `${DISPATCH}, confirm: true, github: { environment: '\${{ inputs.stage }}' }`,
    /cannot be an expression/,
  ],
}

const DOUBTFUL = {
  unapproved: [`${DISPATCH}, effect: 'destructive'`, /needs approval will be refused/],
  unpinned: [`${DISPATCH}, github: { setup: [{ uses: 'a/b@v1' }] }`, /Pin it/],
  reserved: [`${DISPATCH}, secrets: ['GITHUB_PAT', 'GITHUB_TOKEN']`, /Rename "GITHUB_PAT"/],
  untriggered: ["github: { environment: 'prod' }", /no effect without a GitHub trigger/],
}

test.each([
  ['refuses what GitHub would refuse, or could never run', BROKEN, 2],
  ['warns of what may not do as meant, and still writes', DOUBTFUL, 0],
])('ops gen %s', async (_, cases, exitCode) => {
  const project = createProject({ '.ops/local.ts': action("command: 'x', secrets: ['AWS_*']") })
  for (const [id, [fields]] of Object.entries(cases)) {
    project.write({ [`.ops/${id}.ts`]: action(`${fields}, command: 'x'`) })
  }

  const { code, stderr } = await project.ops(['gen'])

  for (const [id, [, expected]] of Object.entries(cases)) {
    const lines = stderr.split('\n').filter((line) => line.startsWith(`.ops/${id}.ts:`))
    expect.soft(lines, id).toEqual([expect.stringMatching(expected)])
  }
  expect(stderr).not.toMatch(/^\.ops\/local/m)
  expect([code, project.exists('.github/workflows')]).toEqual([exitCode, exitCode === 0])
})

test('ops gen warns of a workflow that is not at the top of its git repository', async () => {
  const project = createProject({ 'web/.ops/it.ts': action(`${DISPATCH}, command: 'x'`) })
  project.git('init', '-q')
  const { code, stderr } = await project.ops(['gen'], { cwd: 'web' })
  expect([code, stderr]).toEqual([0, expect.stringContaining('not run what is in web/.github')])
})

test('ops diff marks a new trigger and a new permission as widened', async () => {
  const script = (fields) => ({ '.ops/it.ts': action(`command: 'x', ${fields}`) })
  const project = await generatedProject(
    script(`${DISPATCH}, github: { permissions: { issues: 'read' } }`),
  )
  project.git('init', '-q', '-b', 'main')
  project.git('add', '.')
  project.git('commit', '-qm', 'Start')
  project.write(
    script(`on: { dispatch: true, pullRequest: { branches: ['main'] } },
      github: { permissions: { issues: 'write' } }`),
  )
  await project.ops(['gen'])

  const { code, stdout } = await project.ops(['diff', '--format=json', '--fail-on=widened'])

  expect(code).toBe(1)
  expect(JSON.parse(stdout).actions[0].changes.map(({ widened }) => widened)).toEqual(
    expect.arrayContaining(['a new or changed trigger', 'a new GitHub permission']),
  )
})
