import { action, config } from '../support/project.js'

export const PASSWORD = ['hunter', 'Two', '4815162342'].join('-')

/** More than a terminal shows, with what Markdown and HTML would take for their own. */
export const PLAN = Array.from({ length: 400 }, (_, line) => `  + <b>${line}</b> \`\`\``).join('\n')

/** Plans, shows the plan, and applies it with production's password. */
export const DEPLOY = {
  '.gitignore': 'password\nplanned\napplied\n',
  password: PASSWORD,
  'plan.txt': PLAN,
  '.ops/ops.config.ts': config(`environments: {
    prod: { secretSources: { DB_PASSWORD: ['cat', 'password'] } },
  }`),
  '.ops/deploy.ts': action(`agentTool: true, confirm: { inRun: true }, secrets: ['DB_PASSWORD'],
    inputs: { env: { type: 'environment', description: 'Where to', required: true } },
    async run({ $, confirm, secrets }) {
      const plan = await $({ quiet: true })\`echo >> planned; cat plan.txt\`
      await confirm({ question: 'Apply this plan?', details: plan.stdout })
      await $\`echo >> applied\`
      return 'applied with ' + secrets.DB_PASSWORD
    },`),
}
