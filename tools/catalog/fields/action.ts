import { withoutUndefined } from '../../base/json.js'
import type {
  Cache,
  Confirm,
  Example,
  Readiness,
  Requirement,
  Sandbox,
  Triggers,
} from '../../define/action.js'
import { CALLERS } from '../../define/caller.js'
import { GIT_HOOKS } from '../../define/git-hook.js'
import type { Action, Definition } from '../action.js'
import { inlineId } from '../inline-steps.js'
import { idFromTyped, titleFromId, toolNameFromId, TYPED_ID_PATTERN } from '../names.js'
import { GITHUB_JOB, GITHUB_TRIGGERS } from '../schema/github.js'
import {
  COMMAND,
  either,
  fields,
  FILES,
  FLAG,
  listOf,
  mapOf,
  matching,
  MILLISECONDS,
  oneOf,
  POSITIVE,
  TEXT,
  TEXTS,
  VARIABLES,
} from '../schema/parts.js'
import { optIn, schemaOf, type FieldTable } from './field.js'
import { INPUT, toArg } from './input.js'
import { STEP_FIELDS, toStep } from './step.js'

interface Context {
  id: string
  definition: Definition
}

type BodyField = 'command' | 'steps' | 'maxParallel'

const TOOL_NAME = /^[a-z][a-z0-9_]{0,47}$/
const IDS = listOf(TEXT, 'a list of ids')
const GLOBS = listOf(TEXT, 'a list of globs')
const GIT_HOOK = { ...oneOf(...GIT_HOOKS), stored: { $ref: '#/definitions/gitHook' } }

const CONFIRM = either(
  {
    ...fields<Extract<Confirm, object>>({
      question: TEXT,
      when: mapOf(listOf({}, 'a list of values', 1), 'an object that maps inputs to lists'),
      inRun: { ...FLAG, description: 'The script asks while it runs, and not before.' },
    }),
    description: 'Asks only if each named input has one of the listed values.',
  },
  either(FLAG, TEXT, 'true, false, a question, or { question, when, inRun }'),
)

const READY = {
  ...fields<Readiness>({
    port: { type: 'integer', minimum: 1, maximum: 65535, hint: 'a port, from 1 to 65535' },
    url: matching(/^(https?:\/\/|\$\{env:)\S+$/, 'a URL that starts with http:// or https://'),
    log: { ...TEXT, hint: 'a regular expression, written as text' },
    command: COMMAND,
  }),
  description: 'How to tell that it is ready.',
  alsoStored: { minProperties: 1, maxProperties: 1 },
}

const PROGRAM = matching(/^[^\s\0-][^\s\0]*$/, 'the name of a program, without arguments')

const REQUIREMENT = either(
  fields<Requirement>(
    {
      command: PROGRAM,
      version: { ...TEXT, hint: 'a range as text, such as ">=1.6"' },
      hint: TEXT,
    },
    ['command'],
  ),
  PROGRAM,
  'the name of a program without arguments, or { command, version, hint }',
)

const EXAMPLE = fields<Example>(
  { description: TEXT, inputs: mapOf({}, 'an object that maps inputs to values') },
  ['description'],
)

/** What an action and a workflow have in common. */
export const ACTION_FIELDS = {
  description: {
    about: 'What it does, what it returns and when to use it.',
    schema: TEXT,
    required: true,
  },
  name: { about: 'A title for people.', schema: TEXT, fallback: ({ id }) => titleFromId(id) },
  category: { about: 'Groups it in the catalog.', schema: TEXT, fallback: () => 'General' },
  toolName: {
    about: 'Its name as an agent tool.',
    schema: {
      ...matching(
        TOOL_NAME,
        'a lower-case letter, then at most 47 lower-case letters, digits or _',
      ),
      alsoStored: { pattern: TOOL_NAME.source },
    },
    fallback: ({ id }) => toolNameFromId(id),
  },
  inputs: {
    about: "Its inputs, in the script's order.",
    schema: {
      ...mapOf(INPUT, 'an object that maps names to inputs'),
      stored: { type: 'array', items: { $ref: '#/definitions/arg' } },
    },
    storedAs: 'args',
    store: (inputs) => Object.entries(inputs).map(([name, input]) => toArg(name, input)),
    fallback: () => [],
  },
  outputSchema: {
    about: "JSON Schema of the Result's data.",
    schema: { type: 'object', hint: 'a JSON Schema object' },
  },
  outputFormat: {
    about: 'How stdout becomes data.',
    schema: oneOf('text', 'json', 'lines'),
    fallback: () => 'text',
  },
  agentTool: { about: 'Whether an agent may call it.', schema: FLAG, fallback: () => false },
  panelEntry: {
    about: 'Whether the panel offers it.',
    schema: FLAG,
    fallback: ({ definition }) => !definition.interactive && !definition.internal,
  },
  effect: {
    about: 'The strongest effect of it and of all that it reaches.',
    schema: oneOf('read', 'write', 'destructive'),
    fallback: () => 'write',
  },
  callers: {
    about: 'The only callers that it and all it reaches allow.',
    schema: listOf(oneOf(...CALLERS), 'a list of callers', 1),
  },
  confirm: {
    about: 'Whether a person must approve a run, the question, or the question and its condition.',
    schema: CONFIRM,
    fallback: ({ definition }) => definition.effect === 'destructive',
  },
  secrets: {
    about: 'The variables that it is given: NAME, an optional NAME?, or a family NAME_*.',
    schema: listOf(
      matching(/^[A-Za-z_]\w*[?*]?$/, 'a name such as API_TOKEN, API_TOKEN? or AWS_*'),
      'a list of variables',
    ),
    fallback: () => [],
  },
  sandbox: {
    about: 'What the operating system lets it do.',
    schema: {
      ...fields<Sandbox>({
        write: { ...listOf(TEXT, 'a list of paths'), description: 'The paths that it may change.' },
        network: FLAG,
      }),
      alsoStored: { required: ['write', 'network'] },
    },
    store: (sandbox) => ({ write: [], network: false, ...sandbox }),
  },
  envFile: {
    about: 'Dotenv files.',
    schema: { ...FILES, stored: TEXTS },
    store: (files) => [files].flat(),
  },
  needs: { about: 'Actions that run first.', schema: IDS, store: (ids) => ids.map(idFromTyped) },
  calls: { about: 'Actions that it may start.', schema: IDS, store: (ids) => ids.map(idFromTyped) },
  interactive: optIn('It gets the real terminal.'),
  stdin: { about: "Whether a person's stdin reaches it. Unset, the config decides.", schema: FLAG },
  rawOutput: optIn('A stdout that a person redirects is neither masked nor logged.'),
  poll: optIn('An agent may repeat the same call.'),
  retry: {
    about: 'It is tried again after some failures.',
    schema: fields<Definition['retry']>({ maxAttempts: POSITIVE }, ['maxAttempts']),
  },
  cache: {
    about: 'It is skipped while these files, its inputs and its source are unchanged.',
    schema: fields<Cache>(
      {
        files: GLOBS,
        outputs: GLOBS,
        ttlMs: { type: 'integer', minimum: 1, hint: 'a whole number of milliseconds above 0' },
        restore: FLAG,
      },
      ['files'],
    ),
    // In a fixed order, so that reordering a script changes no generated file.
    store: ({ files, outputs, ttlMs, ...others }) =>
      withoutUndefined({ files, outputs, ttlMs, ...others }),
  },
  watch: {
    about: 'Globs of the files whose change makes a watch run it again.',
    schema: listOf(TEXT, 'a list of globs', 1),
  },
  exclusive: optIn('One run at a time, across processes.'),
  service: {
    about: 'It runs until it is stopped.',
    schema: fields<Definition['service']>({ ready: READY }, ['ready']),
  },
  cwd: {
    about: 'Where it runs, relative to the root. Variables are not expanded.',
    schema: TEXT,
    fallback: () => '.',
  },
  env: {
    about: 'Extra variables, not expanded.',
    schema: VARIABLES,
    fallback: () => ({}),
  },
  timeout: {
    about: 'Milliseconds; 0 for none; null if unset.',
    schema: { ...MILLISECONDS, stored: { type: ['number', 'null'], minimum: 0 } },
    fallback: () => null,
  },
  when: {
    about: 'It is hidden and refused where no file matches these globs.',
    schema: fields<Definition['when']>({ files: listOf(TEXT, 'a list of globs', 1) }, ['files']),
  },
  on: {
    about: 'What starts it, besides a person or an agent.',
    schema: fields<Triggers>({
      gitHook: either(listOf(GIT_HOOK, 'a list of git hooks', 1), GIT_HOOK),
      ...GITHUB_TRIGGERS,
    }),
  },
  aliases: {
    about: 'Other ids that a person may type.',
    schema: listOf(
      matching(
        TYPED_ID_PATTERN,
        'a lower-case letter, then at most 47 lower-case letters, digits or -',
      ),
      'a list of other ids',
    ),
    store: (aliases) => (aliases.length > 0 ? aliases.map(idFromTyped) : undefined),
  },
  internal: optIn('Only a step, needs or calls can start it.'),
  github: { about: 'The job that its GitHub triggers start.', schema: GITHUB_JOB },
  requires: {
    about: 'Programs that must be installed.',
    schema: listOf(REQUIREMENT, 'a list of programs'),
  },
  examples: { about: 'Calls for people to copy.', schema: listOf(EXAMPLE, 'a list of examples') },
  notes: { about: 'Markdown for people.', schema: TEXT },
  sources: {
    about: 'Globs of the files that its commands run, which count as its code.',
    schema: GLOBS,
    store: (globs) => (globs.length > 0 ? globs : undefined),
  },
} satisfies FieldTable<Omit<Definition, BodyField>, Action, Context>

/** An action may have `command`, and a workflow has `steps`. A `run` function is not stored. */
export const BODY_FIELDS = {
  command: {
    about: "The script's own command. Absent when it has run.",
    schema: COMMAND,
    storedAs: 'exec',
  },
  steps: {
    about: 'The steps of a workflow, by name.',
    schema: {
      ...mapOf(
        { ...schemaOf(STEP_FIELDS), stored: { $ref: '#/definitions/step' } },
        'an object that maps names to steps',
      ),
      minProperties: 1,
    },
    store: (steps, { id }) =>
      Object.fromEntries(
        Object.entries(steps).map(([name, step]) => [name, toStep(step, inlineId(id, name))]),
      ),
  },
  maxParallel: { about: 'How many steps of a workflow may run at once.', schema: POSITIVE },
} satisfies FieldTable<Pick<Definition, BodyField>, Action, Context>
