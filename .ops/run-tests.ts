import { defineAction } from 'ops-as-code'

export default defineAction({
  description:
    'Build the package, then run its tests, or only some of them. Returns the report of the test runner.',
  category: 'Checks',
  aliases: ['t'],
  agentTool: true,
  timeout: 1_200_000,
  inputs: {
    files: {
      type: 'path',
      list: true,
      positional: true,
      rest: true,
      exists: true,
      description: 'Test files or folders; all if left out',
    },
    title: { type: 'string', description: 'Only the tests whose title matches this' },
  },
  examples: [{ description: 'One folder', inputs: { files: ['test/catalog'] } }],
  command: 'npm test -- --project=features ${INPUT_TITLE:+--testNamePattern="$INPUT_TITLE"} "$@"',
})
