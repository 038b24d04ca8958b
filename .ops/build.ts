import { defineAction } from 'ops-as-code'

export default defineAction({
  description:
    'Bundle the source into dist/, which the ops command runs. Returns nothing unless it fails.',
  category: 'Package',
  agentTool: true,
  sources: ['scripts/build.ts', 'scripts/build/**'],
  watch: ['tools/**', 'package.json'],
  command: 'npm run -s build',
})
