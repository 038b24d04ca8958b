import { defineAction } from 'ops-as-code'

export default defineAction({
  // People and models choose an action by its description: say what it does, then what it returns.
  description: 'List what a folder holds. Returns the names of its entries.',
  // 'write' if it changes anything; 'destructive' also asks for approval.
  effect: 'read',
  agentTool: false,
  inputs: {
    folder: { type: 'path', description: 'The folder to list', default: '.', exists: true },
  },
  async run({ inputs, $ }) {
    const listing = await $`ls -A ${inputs.folder}`.quiet()
    return { entries: listing.lines() }
  },
})
