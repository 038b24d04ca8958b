import { defineAction } from 'ops-as-code'

export default defineAction({
  // People and models choose an action by its description: say what it does, then what it returns.
  description: 'Print a message. Returns what was printed.',
  // 'write' if it changes anything; 'destructive' also asks for approval.
  effect: 'read',
  agentTool: false,
  inputs: {
    message: { type: 'string', description: 'What to print', default: 'Hello' },
  },
  // bash runs this, with each input as a variable.
  command: 'echo "$INPUT_MESSAGE"',
})
