import { existsSync } from 'node:fs'
import { defineAction, OpsError } from 'ops-as-code'

// The first tool whose file exists is used. Keep only your tool, or add it. It must take the
// database from DATABASE_URL, or the approval below would guard nothing.
const TOOLS = [
  { file: 'prisma/schema.prisma', command: ['prisma', 'migrate', 'deploy'] },
  { file: 'drizzle.config.ts', command: ['drizzle-kit', 'migrate'] },
  { file: 'bin/rails', command: ['bin/rails', 'db:migrate'] },
  { file: 'diesel.toml', command: ['diesel', 'migration', 'run'] },
  { file: 'db/migrations', command: ['dbmate', 'migrate'] },
]

// Each environment has its own variable, so that a leftover DATABASE_URL cannot turn a dev run into
// a production one.
const VARIABLES = {
  dev: 'DEV_DATABASE_URL',
  staging: 'STAGING_DATABASE_URL',
  production: 'PRODUCTION_DATABASE_URL',
} as const

export default defineAction({
  name: 'Migrate the database',
  description:
    "Apply the pending database migrations with this project's own tool. Returns the environment and the command that ran.",
  category: 'Database',
  effect: 'destructive',
  confirm: { question: 'Migrate the production database?', when: { env: ['production'] } },
  secrets: ['DEV_DATABASE_URL?', 'STAGING_DATABASE_URL?', 'PRODUCTION_DATABASE_URL?'],
  envFile: '.env',
  exclusive: true,
  inputs: {
    env: {
      type: 'choice',
      description: 'Which database',
      options: ['dev', 'staging', 'production'],
      default: 'dev',
    },
  },
  outputSchema: {
    type: 'object',
    properties: { env: { type: 'string' }, command: { type: 'string' } },
    required: ['env', 'command'],
  },
  async run({ inputs, secrets, $ }) {
    const tool = TOOLS.find(({ file }) => existsSync(file))
    if (!tool) throw new OpsError('Found no migration tool. Add yours to TOOLS in this script.')
    const url = secrets[VARIABLES[inputs.env]]
    if (!url) throw new OpsError(`Set ${VARIABLES[inputs.env]}, in the environment or in .env.`)

    const env: NodeJS.ProcessEnv = { ...process.env, DATABASE_URL: url }
    for (const name of Object.values(VARIABLES)) delete env[name]
    await $({ env })`${tool.command}`
    return { env: inputs.env, command: tool.command.join(' ') }
  },
})
