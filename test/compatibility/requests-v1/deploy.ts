import { defineAction } from 'ops-as-code'

export default defineAction({
  description: 'Ships one tag to production. Returns what was shipped.',
  agentTool: true,
  confirm: true,
  inputs: { tag: { type: 'string', description: 'What to ship', required: true } },
  command: 'echo shipped $INPUT_TAG',
})
