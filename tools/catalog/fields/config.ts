import type { Config, Notification, RedactConfig, Toolset } from '../../define/config.js'
import {
  either,
  fields,
  FILES,
  FLAG,
  listOf,
  mapOf,
  matching,
  oneOf,
  POSITIVE,
  TEXT,
} from '../schema/parts.js'
import { ENVIRONMENT_FIELDS, SECRET_SOURCES } from './environment.js'
import { schemaOf, type DescribedField } from './field.js'

const OUTCOME = oneOf('success', 'failure', 'always', 'refused', 'request')
const IDS = listOf(TEXT, 'a list of ids', 1)

const NOTIFICATION = fields<Notification>(
  {
    urlSecret: matching(/^[A-Za-z_]\w*$/, 'the name of the variable that holds the URL'),
    format: oneOf('slack', 'feishu', 'json'),
    on: either(listOf(OUTCOME, 'a list of outcomes', 1), OUTCOME),
    actions: IDS,
    details: FLAG,
  },
  ['urlSecret'],
)

const TOOLSET = fields<Toolset>({ description: TEXT, instructions: TEXT, actions: IDS }, [
  'description',
  'actions',
])

/** actions.json holds the config as it is written, so no entry converts its value. */
export const CONFIG_FIELDS = {
  extends: {
    about: 'Folders or packages of shared actions.',
    schema: either(
      listOf(TEXT, 'a list of folders or packages'),
      TEXT,
      'a folder or package, or a list of them',
    ),
  },
  notify: {
    about: 'Webhooks that get outcomes.',
    schema: listOf(NOTIFICATION, 'a list of webhooks'),
  },
  github: {
    about: 'The kind of GitHub that runs the workflows.',
    schema: fields<Config['github']>({ enterpriseServer: FLAG }),
  },
  path: { about: 'Extra folders at the front of PATH.', schema: listOf(TEXT, 'a list of folders') },
  envFile: { about: 'Dotenv files for every action.', schema: FILES },
  passEnv: {
    about: 'Secret-looking variables that every action gets.',
    schema: listOf(
      matching(/^[A-Za-z_]\w*\*?$/, 'a name such as NPM_TOKEN or AWS_*'),
      'a list of variables',
    ),
  },
  secretSources: {
    about: 'The command that prints each secret that is not set.',
    schema: SECRET_SOURCES,
  },
  environments: {
    about: 'What an input of the type environment chooses from, by name.',
    schema: mapOf(schemaOf(ENVIRONMENT_FIELDS), 'an object that maps names to environments'),
  },
  stdin: { about: "Whether a person's stdin reaches an action that does not say.", schema: FLAG },
  startHere: {
    about: 'The actions that open the catalog, in order.',
    schema: listOf(TEXT, 'a list of ids'),
  },
  readme: {
    about: 'The file that gets the table of actions, or false for none.',
    schema: either(TEXT, { const: false }, 'a Markdown file, or false'),
  },
  toolsets: {
    about: 'Smaller sets of tools, by name.',
    schema: mapOf(TOOLSET, 'an object that maps names to toolsets'),
  },
  agent: {
    about: 'Limits on agents.',
    schema: fields<Config['agent']>({
      maxCalls: POSITIVE,
      maxParallel: POSITIVE,
      gateShells: FLAG,
    }),
  },
  redact: {
    about: 'What to mask besides secrets.',
    schema: fields<RedactConfig>({
      patterns: {
        ...listOf(
          { ...TEXT, hint: 'the text of a regular expression' },
          'a list of regular expressions',
        ),
        description: 'Regular expressions.',
      },
      privateAddresses: FLAG,
      personalNumbers: FLAG,
    }),
  },
} satisfies Record<keyof Config, DescribedField>
