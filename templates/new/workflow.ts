import { defineWorkflow } from 'ops-as-code'

export default defineWorkflow({
  // People and models choose an action by its description: say what it does, then what it returns.
  description: 'Run two steps side by side, then a third. Returns the result of each step.',
  // A workflow also takes on the strongest effect of its steps.
  effect: 'read',
  agentTool: false,
  // "uses" takes the id of any action. Steps run side by side unless "needs" orders them.
  steps: {
    lint: { uses: 'example-step', with: { message: 'Linting' } },
    test: { uses: 'example-step', with: { message: 'Testing' } },
    report: { uses: 'example-step', needs: ['lint', 'test'], with: { message: 'Both passed' } },
  },
})
