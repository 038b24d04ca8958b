import { CALLERS } from '../../define/caller.js'
import { GIT_HOOKS } from '../../define/git-hook.js'
import type { InputType } from '../../define/inputs.js'
import { GITHUB_JOB, GITHUB_TRIGGERS } from './github.js'
import {
  ANY_TEXT,
  either,
  fields,
  FILES,
  FLAG,
  FUNCTION,
  listOf,
  mapOf,
  matching,
  MILLISECONDS,
  NUMBER,
  oneOf,
  POSITIVE,
  TEXT,
  type Schema,
} from './parts.js'

const TEXT_LIMITS = { pattern: TEXT, maxLength: POSITIVE }
const NUMBER_LIMITS = { minimum: NUMBER, maximum: NUMBER }
const LIMITS_BY_TYPE: Record<InputType, Record<string, Schema>> = {
  string: TEXT_LIMITS,
  text: TEXT_LIMITS,
  integer: NUMBER_LIMITS,
  number: NUMBER_LIMITS,
  boolean: {},
  choice: { options: { ...listOf(TEXT, 'a list of different texts', 1), uniqueItems: true } },
  path: { exists: FLAG },
}

const TYPE = oneOf(...Object.keys(LIMITS_BY_TYPE))
const INPUT_FIELDS = {
  type: {},
  description: TEXT,
  required: FLAG,
  default: {},
  list: FLAG,
  rest: FLAG,
  editor: oneOf('file', 'selectedText'),
}

const INPUT: Schema = {
  type: 'object',
  hint: 'an object with type and description',
  required: ['type'],
  properties: { type: TYPE },
  allOf: Object.entries(LIMITS_BY_TYPE).map(([type, limits]) => ({
    if: { type: 'object', required: ['type'], properties: { type: { const: type } } },
    then: fields({ ...INPUT_FIELDS, ...limits }, [
      'description',
      ...(type === 'choice' ? ['options'] : []),
    ]),
  })),
}

const IDS = listOf(TEXT, 'a list of ids')

const CONFIRM = either(
  fields({
    question: TEXT,
    when: mapOf(listOf({}, 'a list of values', 1), 'an object that maps inputs to lists'),
  }),
  either(FLAG, TEXT, 'true, false, a question, or { question, when }'),
)

const GLOBS = listOf(TEXT, 'a list of globs')

const COMMAND = either(
  listOf(ANY_TEXT, 'a list of a program and its arguments', 1),
  TEXT,
  'a line for bash, or a list of a program and its arguments',
)

const READY = fields({
  port: { type: 'integer', minimum: 1, maximum: 65535, hint: 'a port, from 1 to 65535' },
  url: matching(/^(https?:\/\/|\$\{env:)\S+$/, 'a URL that starts with http:// or https://'),
  log: { ...TEXT, hint: 'a regular expression, written as text' },
  command: COMMAND,
})
const GIT_HOOK = oneOf(...GIT_HOOKS)

/** What an action and a workflow have in common. */
export const ACTION_FIELDS = {
  description: TEXT,
  name: TEXT,
  category: TEXT,
  toolName: matching(
    /^[a-z][a-z0-9_]{0,47}$/,
    'a lower-case letter, then at most 47 lower-case letters, digits or _',
  ),
  inputs: mapOf(INPUT, 'an object that maps names to inputs'),
  outputSchema: { type: 'object', hint: 'a JSON Schema object' },
  outputFormat: oneOf('text', 'json', 'lines'),
  agentTool: FLAG,
  panelEntry: FLAG,
  effect: oneOf('read', 'write', 'destructive'),
  callers: listOf(oneOf(...CALLERS), 'a list of callers', 1),
  confirm: CONFIRM,
  secrets: listOf(
    matching(/^[A-Za-z_]\w*[?*]?$/, 'a name such as API_TOKEN, API_TOKEN? or AWS_*'),
    'a list of variables',
  ),
  sandbox: fields({ write: listOf(TEXT, 'a list of paths'), network: FLAG }),
  envFile: FILES,
  needs: IDS,
  calls: IDS,
  interactive: FLAG,
  poll: FLAG,
  retry: fields({ maxAttempts: POSITIVE }, ['maxAttempts']),
  cache: fields(
    {
      files: GLOBS,
      outputs: GLOBS,
      ttlMs: { type: 'integer', minimum: 1, hint: 'a whole number of milliseconds above 0' },
    },
    ['files'],
  ),
  exclusive: FLAG,
  service: fields({ ready: READY }, ['ready']),
  cwd: TEXT,
  env: mapOf(ANY_TEXT, 'an object that maps names to texts'),
  timeout: MILLISECONDS,
  when: fields({ files: listOf(TEXT, 'a list of globs', 1) }, ['files']),
  on: fields({
    gitHook: either(listOf(GIT_HOOK, 'a list of git hooks', 1), GIT_HOOK),
    ...GITHUB_TRIGGERS,
  }),
  github: GITHUB_JOB,
}

export const ACTION_SCHEMA = fields(
  {
    ...ACTION_FIELDS,
    run: FUNCTION,
    command: COMMAND,
  },
  ['description'],
)
