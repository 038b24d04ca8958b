import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Ajv } from 'ajv'
import { expect, test } from 'vitest'
import { actionsSchema } from '../../scripts/actions-schema.js'
import { toAction } from '../../tools/catalog/to-action.js'
import { repository } from '../support/project.js'

const readJson = (path: string): object => JSON.parse(readFileSync(join(repository, path), 'utf8'))

test('the schema that the package ships is what "npm run schema" writes', () => {
  expect(readJson('schemas/actions.schema.json')).toEqual(actionsSchema())
})

test('the schema accepts the actions.json of the first release', () => {
  const validate = new Ajv({ strict: true }).compile(actionsSchema())
  validate(readJson('test/compatibility/v1/actions.json'))
  expect(validate.errors).toBeNull()
})

test('the order of the fields in a script does not reach actions.json', () => {
  const action = toAction('it', '.ops/it.ts', {
    exclusive: true,
    poll: false,
    cache: { ttlMs: 1, outputs: ['out'], files: ['in'] },
    steps: { one: { fix: true, if: false, always: false, with: {}, uses: 'db:up' } },
    inputs: { to: { exists: true, list: true, description: 'To', type: 'path' } },
    callers: ['cli'],
    description: 'Does it.',
  })
  const keysOf = (value: object = {}): string => Object.keys(value).join(' ')
  expect(keysOf(action)).toBe(
    'id name description category command cwd args env timeout outputFormat agentTool panelEntry ' +
      'toolName effect confirm callers secrets source steps cache exclusive',
  )
  expect(keysOf(action.args[0])).toBe('name type description required default list exists')
  expect(keysOf(action.steps?.one)).toBe('uses needs with if fix')
  expect(keysOf(action.cache)).toBe('files outputs ttlMs')
})
