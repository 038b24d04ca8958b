import { expect, test } from 'vitest'
import { fromModel } from '../../../tools/run/admission/from-model.js'
import { action, generatedProject } from '../../support/project.js'

const one = (type) => ({ type })
const many = (type) => ({ type, list: true })

test.each([
  [one('integer'), '5', 5],
  [one('number'), ' -1.5e3 ', -1500],
  [one('boolean'), 'True', true],
  [one('boolean'), 'false', false],
  [many('string'), '["a", "5"]', ['a', '5']],
  [many('integer'), '["1", 2]', [1, 2]],
  [many('boolean'), ['true'], [true]],
])('%j takes %j as %j', (arg, sent, value) => {
  expect(fromModel(arg, sent)).toEqual(value)
})

test.each([
  [one('integer'), ['', '007', '0x10', '1,000', '1e999', 'five', '[1]']],
  [one('boolean'), ['', 'yes', '0', 1]],
  [one('text'), ['5', 'true', '["a"]', 5]],
  [many('string'), ['a', 'a,b', "['a']", '"a"', 'null', '']],
])('%j leaves what is doubtful', (arg, values) => {
  expect(values.map((value) => fromModel(arg, value))).toEqual(values)
})

test("only an agent's values are converted, and their limits still hold", async () => {
  const project = await generatedProject({
    '.ops/it.ts': action(`agentTool: true, run: ({ inputs }) => inputs,
      inputs: { count: { type: 'integer', maximum: 9, description: 'How many' } }`),
  })
  expect((await project.call('it', { count: '5' })).data).toEqual({ count: 5 })
  expect((await project.call('it', { count: '10' })).error.message).toContain('at most 9')
  const byPerson = await project.run('it', ['--inputs', '-'], { input: '{"count":"5"}' })
  expect(byPerson.error.code).toBe('INVALID_INPUT')
})
