import { defineAction } from 'ops-as-code'

export default defineAction({
  description:
    'Check the code with ESLint. Returns the problems it found, each with its file and line.',
  category: 'Checks',
  effect: 'read',
  agentTool: true,
  timeout: 300_000,
  inputs: {
    files: {
      type: 'path',
      list: true,
      positional: true,
      rest: true,
      description: 'Files or folders to check',
      default: ['.'],
    },
  },
  command: ['eslint', '--no-warn-ignored', '${files}'],
})
