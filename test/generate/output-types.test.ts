import { expect, test } from 'vitest'
import { createProject } from '../support/project.js'
import { typeErrors } from '../support/type-check.js'
import { catalogOf, generate } from './catalogs.js'

const script = (body: string, fields = '') => `
  import { defineAction, type ActionDefinition, type Context } from 'ops-as-code'
  type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false
  declare function same<A, B>(proof: Same<A, B>): void
  export default defineAction({ description: 'd', ${fields} async run({ runAction }) { ${body} } })`

const FILES = "inputs: { files: { type: 'path', description: 'd', list: true } },"

test('runAction gives the type of the outputSchema, and examples have that of the inputs', () => {
  const project = createProject({
    'typed.ts': script(`
      const data = await runAction('count')
      same<typeof data, { n: number; 'a-b'?: ('x' | null)[]; by?: Record<string, boolean> }>(true)
      const other = await runAction('plain')
      same<typeof other, unknown>(true)`),
    'as-before.ts': script(`
      interface Wider { n: number; more: string }
      void ((await runAction('count')) as Wider)
      void ((await runAction('count')) as { n: number })
      void ((await runAction('count')) as Record<string, unknown>)
      for (const id of ['count', 'plain'] as const) await runAction(id)
      const standIn: Context<object>['runAction'] = async () => 'anything'
      const loose: (id: 'plain') => Promise<unknown> = runAction`),
    'example.ts': script(
      '',
      `${FILES} examples: [{ description: 'd', inputs: { files: ['a'] } }],`,
    ),
    'wrong-field.ts': script("(await runAction('count')).absent"),
    'wrong-example.ts': script(
      '',
      `${FILES} examples: [{ description: 'd', inputs: { files: 1 } }],`,
    ),
  })
  const properties = {
    n: { type: 'integer' },
    'a-b': { type: 'array', items: { anyOf: [{ const: 'x' }, { type: 'null' }] } },
    by: { type: 'object', additionalProperties: { type: 'boolean' } },
  }
  const outputSchema = { type: 'object', properties, required: ['n'] }
  generate(project, catalogOf({ count: { outputSchema }, plain: {} }))
  const { 'wrong-field.ts': field, 'wrong-example.ts': example, ...others } = typeErrors(project)
  expect(others).toEqual({})
  expect(field.join()).toContain("'absent' does not exist")
  expect(example.join()).toContain("'number' is not assignable")
})
