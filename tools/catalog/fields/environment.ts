import { CALLERS } from '../../define/caller.js'
import type { EnvironmentConfig } from '../../define/config.js'
import type { EnvironmentPolicy } from '../action.js'
import {
  COMMAND,
  either,
  FILES,
  FLAG,
  listOf,
  mapOf,
  oneOf,
  TEXT,
  VARIABLES,
} from '../schema/parts.js'
import type { DescribedField } from './field.js'

export const SECRET_SOURCES = mapOf(COMMAND, 'an object that maps names of secrets to commands')

export const ENVIRONMENT_POLICY_FIELDS = {
  confirm: {
    about: 'Whether a person must approve each run in it, or the question.',
    schema: either(TEXT, FLAG, 'true, false or a question'),
  },
  callers: {
    about: 'Who may choose it.',
    schema: listOf(oneOf(...CALLERS), 'a list of callers', 1),
  },
} satisfies Record<keyof EnvironmentPolicy, DescribedField>

export const ENVIRONMENT_FIELDS = {
  env: { about: "Variables that win over the shell's.", schema: VARIABLES },
  envFile: { about: "Dotenv files that win over the shell's variables.", schema: FILES },
  secretSources: { about: 'The command that prints each secret.', schema: SECRET_SOURCES },
  ...ENVIRONMENT_POLICY_FIELDS,
} satisfies Record<keyof EnvironmentConfig, DescribedField>
