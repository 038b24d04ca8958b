import { defineAction } from 'ops-as-code'

export default defineAction({
  description:
    'Format the code with Prettier, or only check it. Returns the files that were not formatted.',
  category: 'Checks',
  agentTool: true,
  inputs: {
    files: {
      type: 'path',
      list: true,
      positional: true,
      rest: true,
      description: 'Files or folders to format',
      default: ['.'],
    },
    check: {
      type: 'boolean',
      description: 'Change nothing, and fail if a file needs it',
      default: false,
    },
  },
  outputFormat: 'lines',
  run: ({ inputs, $ }) =>
    $`prettier --ignore-unknown --list-different ${inputs.check ? [] : '--write'} ${inputs.files}`,
})
