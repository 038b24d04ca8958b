import { expect, test } from 'vitest'
import { COMMAND_WORDS } from '../../tools/catalog/names.js'
import { nameOf } from '../../tools/surfaces/cli/command.js'
import { COMMANDS } from '../../tools/surfaces/cli/commands.js'
import { action, config, createProject } from '../support/project.js'

const echo = (word: string, fields = '') => action(`${fields}\ncommand: 'echo ${word}'`)
const inputs = (...all: string[]) =>
  echo('x', `inputs: {\n${all.map((each) => `${each}, description: 'It' },`).join('\n')}\n},`)

test('the catalog knows the first word of every command', () => {
  expect(COMMAND_WORDS).toEqual(expect.arrayContaining(COMMANDS.map((each) => nameOf(each)[0])))
})

test('ops gen names the line of each bad alias, positional and internal action', async () => {
  const { code, stderr } = await createProject({
    '.ops/a.ts': echo('a', "aliases: ['x', 'b'],"),
    '.ops/b.ts': echo('b', "aliases: ['x', 'gen'],"),
    '.ops/c.ts': echo('c', "aliases: ['Big'],"),
    '.ops/d.ts': echo('d', "internal: true, aliases: ['dd'], on: { gitHook: 'pre-push' },"),
    '.ops/e.ts': inputs(
      "on: { type: 'boolean', positional: true",
      "one: { type: 'path', list: true, positional: true",
      "two: { type: 'path', list: true, positional: true",
      "text: { type: 'string', outside: true",
    ),
    '.ops/f.ts': inputs(
      "maybe: { type: 'path', positional: true, outside: true, default: '../there'",
      "must: { type: 'string', positional: true, required: true",
    ),
    '.ops/list.ts': echo('list'),
    '.ops/logs.ts': echo('logs', 'internal: true,'),
    '.ops/ops.config.ts': config("toolsets: { set: { description: 'S', actions: ['logs'] } }"),
  }).ops(['gen'])
  expect(code).toBe(2)
  expect(stderr.trim().split('\n').slice(0, -1).sort()).toEqual(
    [
      /^.ops\/a.ts:4:18 the alias "b" is already the id of an action/,
      /^.ops\/b.ts:4:13 the alias "x" is already an alias in .ops\/a.ts/,
      /^.ops\/b.ts:4:18 warning: "ops gen" is a command, which hides the alias "gen"/,
      /^.ops\/c.ts:4:13 .*lower-case letter/,
      /^.ops\/d.ts:4:19 "aliases" does not go with "internal"/,
      /^.ops\/d.ts:4:36 "on" does not go with "internal"/,
      /^.ops\/e.ts:5:\d+ a boolean is given as --on/,
      /^.ops\/e.ts:7:\d+ .*Only one list can be positional/,
      /^.ops\/e.ts:8:\d+ .*"outside"/,
      /^.ops\/f.ts:6:\d+ warning: the first word goes to the optional "maybe"/,
      /^.ops\/list.ts:2:1 warning: "ops list" is a command, which hides the id "list"/,
      /^.ops\/ops.config.ts:2:\d+ "logs" is internal/,
    ].map((line) => expect.stringMatching(line)),
  )
})

test('an alias works before ops gen, follows an edit, and loads no unrelated script', async () => {
  const project = createProject({
    '.ops/test.ts': echo('tested', "aliases: ['t', 'unit:all'],"),
    '.ops/other.ts': action(
      "command: 'true'",
      "process.getBuiltinModule('fs').writeFileSync('loaded', '')",
    ),
  })
  expect(await project.run('t')).toMatchObject({ actionId: 'test', data: 'tested\n' })
  expect((await project.ops(['show', 'unit_all'])).stdout).toMatch(/aliases +t, unit-all/)
  expect((await project.run('unit-al')).error?.message).toContain('Did you mean "unit-all"?')
  expect(project.exists('loaded')).toBe(false)

  project.write({
    '.ops/test.ts': echo('tested'),
    '.ops/_names.ts': "export default { aliases: ['T'.toLowerCase()] }",
    '.ops/types.ts': action("...names, command: 'true'", "import names from './_names.ts'"),
  })
  expect((await project.run('t')).actionId).toBe('types')
  project.write({ '.ops/test.ts': echo('tested', "aliases: ['t'],") })
  expect((await project.run('t')).error).toMatchObject({ code: 'INVALID_DEFINITION' })
})

test('the alias of a shared action yields, and no alias is for an agent', async () => {
  const project = createProject({
    '.ops/ops.config.ts': config("extends: ['first', 'second']"),
    '.ops/own.ts': echo('own', "aliases: ['a'],"),
    'first/one.ts': echo('one', "agentTool: true, aliases: ['a', 'b', 'c', 'own'],"),
    'second/two.ts': echo('two', "aliases: ['b'],"),
  })
  const owners = await Promise.all(['a', 'b', 'c'].map((alias) => project.run(alias)))
  expect(owners.map(({ actionId }) => actionId)).toEqual(['own', 'two', 'one'])
  expect(await project.ops(['gen'])).toMatchObject({ code: 0, stderr: '' })
  expect((await project.ops(['list'])).stdout).toMatch(/one, c .*\n +own, a .*\n +two, b /)
  expect((await project.call('one')).ok).toBe(true)
  expect((await project.call('c')).error?.code).toBe('UNKNOWN_ACTION')
})
