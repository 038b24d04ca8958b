import { defineAction } from 'ops-as-code'

export default defineAction({
  name: 'Type check',
  description:
    'Check the types of the source and of these scripts. Returns the errors of the compiler.',
  category: 'Checks',
  effect: 'read',
  agentTool: true,
  timeout: 300_000,
  command: 'npm run -s typecheck',
})
