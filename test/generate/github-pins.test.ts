import { format } from 'prettier'
import { expect, test } from 'vitest'
import { action, createProject, generatedProject } from '../support/project.js'
import { catalogOf, generate } from './catalogs.js'

const FILE = '.github/workflows/ops-it.yml'
const [OLD, BUMPED, NEXT] = ['a', 'b', 'c'].map((digit) => digit.repeat(40))
const CHECKOUT = /actions\/checkout@\w+ # \S+/
const catalog = (commit = OLD, more = {}) =>
  catalogOf({
    it: { on: { push: true }, github: { setup: [{ uses: `team/tool@${commit}` }] }, ...more },
  })

function edited(from, to) {
  const project = createProject()
  generate(project, catalog())
  const fresh = project.read(FILE)
  project.write({ [FILE]: fresh.replace(from, to) })
  return { project, fresh }
}

test.each([
  [CHECKOUT, `actions/checkout@${BUMPED} # v7.0.10`],
  [CHECKOUT, `actions/checkout@${BUMPED} # v8`],
  [`team/tool@${OLD}`, `team/tool@${BUMPED}`],
])('keeps a newer pin, also when the script changes: %s', async (from, pin) => {
  const { project } = edited(from, pin)
  expect(generate(project, catalog())).toEqual([])

  const formatted = await format(project.read(FILE), { parser: 'yaml', tabWidth: 4 })
  project.write({ [FILE]: formatted.replaceAll('\n', '\r\n') })
  expect(generate(project, catalog())).toEqual([])

  generate(project, catalog(OLD, { exclusive: true }))
  expect(project.read(FILE)).toContain(`uses: ${pin}\n`)
  expect(project.read(FILE)).toContain('concurrency')
})

test.each([
  `actions/checkout@${BUMPED} # v6.9.9`,
  `actions/checkout@${BUMPED} # v7.0.1`,
  `actions/checkout@${BUMPED}`,
  `actions/checkout@${BUMPED.slice(0, 7)} # v8.0.0`,
  'actions/checkout@v8 # v8.0.0',
  `other/checkout@${BUMPED} # v8.0.0`,
  '"never closed',
])('takes back the edit %s', (pin) => {
  const { project, fresh } = edited(CHECKOUT, pin)
  expect(generate(project, catalog())).toEqual([`update ${FILE}`])
  expect(project.read(FILE)).toBe(fresh)
})

test("a script's own new pin replaces a bump", () => {
  const { project } = edited(`tool@${OLD}`, `tool@${BUMPED}`)
  generate(project, catalog(NEXT))
  expect(project.read(FILE)).toContain(`team/tool@${NEXT}`)
})

test('ops diff marks a kept pin as widened, until the base has it', async () => {
  const project = await generatedProject({
    '.ops/it.ts': action("on: { push: true }, command: 'true'"),
  })
  const commit = () => [project.git('add', '.'), project.git('commit', '-qm', 'Change')]
  const diff = async () => JSON.parse((await project.ops(['diff', 'HEAD', '--format=json'])).stdout)
  project.git('init', '-q')
  commit()
  project.write({
    [FILE]: project.read(FILE).replace(CHECKOUT, `actions/checkout@${BUMPED} # v7.1.0`),
  })

  expect((await project.ops(['gen', '--check'])).code).toBe(0)
  expect(await diff()).toMatchObject({
    widened: 1,
    notes: [],
    actions: [
      {
        id: 'it',
        changes: [{ field: 'github.pins.actions/checkout', after: `${BUMPED} (v7.1.0)` }],
      },
    ],
  })
  commit()
  expect(await diff()).toMatchObject({ widened: 0, actions: [] })
})
