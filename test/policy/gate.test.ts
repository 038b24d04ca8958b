import { expect, test } from 'vitest'
import { toAction } from '../../tools/catalog/to-action.js'
import { CALLERS } from '../../tools/define/caller.js'
import { refusalOf } from '../../tools/policy/gate.js'

const made = (fields, id = 'it') => toAction(id, `.ops/${id}.ts`, { description: 'd', ...fields })
const allowed = (called, reached, query = {}) =>
  CALLERS.filter(
    (caller) =>
      !refusalOf({
        caller,
        actions: [made(called), ...reached.map((each) => made(each, 'other'))],
        ...query,
      }),
  ).join(' ')

const tool = { agentTool: true }
const hooked = { on: { gitHook: ['pre-commit', 'pre-push'] } }

test.each([
  // the action that is called, what it reaches, the rest of the query, who may run it
  [{}, [], {}, 'cli panel'],
  [tool, [], {}, 'cli panel agent'],
  [{ panelEntry: false }, [], {}, 'cli'],
  [{ ...tool, panelEntry: false }, [], {}, 'cli agent'],
  [{ ...tool, callers: ['agent'] }, [], {}, 'agent'],
  [{ ...tool, callers: ['cli', 'ci'] }, [], {}, 'cli'],
  [{ callers: ['agent', 'hook', 'ci'] }, [], {}, ''],
  [{ interactive: true }, [], { terminal: true }, 'cli'],
  [{ interactive: true }, [], {}, ''],
  [{ ...tool, when: { files: ['x'] } }, [], { unavailable: ['it'] }, ''],
  [tool, [{}], {}, 'cli panel'],
  [tool, [{ ...tool, panelEntry: false }], {}, 'cli panel agent'],
  [tool, [tool, { ...tool, callers: ['panel'] }], {}, 'panel'],
  [tool, [{ interactive: true }], { terminal: true }, 'cli'],
  [tool, [tool], { unavailable: ['other'] }, ''],
  [hooked, [], {}, 'cli hook panel'],
  [hooked, [{}], { hook: 'pre-push' }, 'cli hook panel'],
  [hooked, [], { hook: 'commit-msg' }, 'cli panel'],
  [{ on: { gitHook: 'commit-msg' } }, [], { hook: 'commit-msg' }, 'cli hook panel'],
  [hooked, [{ callers: ['cli'] }], { hook: 'pre-push' }, 'cli'],
  [{ on: { dispatch: true } }, [], {}, 'cli ci panel'],
  [{}, [{ on: { dispatch: true } }], {}, 'cli panel'],
  [{}, [hooked], { hook: 'pre-push' }, 'cli panel'],
  [{ panelEntry: false }, [], { nested: true }, 'cli hook ci panel'],
  [{ ...tool, callers: ['ci', 'agent'] }, [], { nested: true }, 'ci agent'],
])('%j reaching %j with %j may be run by: %s', (called, reached, query, expected) => {
  expect(allowed(called, reached, query)).toBe(expected)
})

test('a refusal says where the action may run instead', () => {
  const actions = [made(tool), made({ ...tool, callers: ['cli', 'hook', 'ci', 'panel'] }, 'other')]
  expect(refusalOf({ caller: 'agent', actions })).toBe(
    'it reaches other, which may not be run from an agent, only from: ' +
      'a terminal, a git hook, GitHub Actions, the panel.',
  )
})
