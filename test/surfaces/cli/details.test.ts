import { expect } from 'vitest'
import { action, createProject, waitFor, workflow } from '../../support/project.js'
import { openTerminal, terminalTest } from '../../support/terminal.js'

const APPLY = action(`confirm: { inRun: true }, async run({ $, confirm }) {
  await $\`printf planning; until test -e go; do sleep 0.1; done\`
  await confirm({ question: 'Apply?', details: '+ one\\nApprove? \\x1b[2J' })
  await $\`touch applied\`
}`)

terminalTest.each([
  ['a yes', [], ['y', 'Enter'], 0],
  ['Ctrl-C', [], ['C-c'], 130],
  ['a yes that was typed ahead', ['y', 'Enter'], ['Enter'], 3],
  ['half of one', ['y'], ['Enter'], 3],
])('a plan on a terminal, and %s', async (_, ahead, keys, status) => {
  const project = createProject({ '.ops/it.ts': APPLY })
  const terminal = openTerminal(project, 'ops it')
  await terminal.shows('planning')
  if (ahead.length > 0) terminal.type(...ahead)
  project.write({ go: '' })
  expect(await terminal.shows('[y/N]')).toContain(
    '\nDetails (2 lines):\n│ + one\n│ Approve? \\u001b[2J\nIt (it), effect: write\nApply?\n',
  )
  terminal.type(...keys)
  expect([await terminal.exitCode(), project.exists('applied')]).toEqual([status, status === 0])
})

terminalTest('what another step prints waits until the question is answered', async () => {
  const project = createProject({
    '.ops/it.ts': workflow(`steps: {
      chatty: { command: 'until test -e go; do sleep 0.1; done; echo chatter; sleep 0.5; touch said' },
      ask: { confirm: () => ({ details: 'the plan' }), command: 'true' },
    }`),
  })
  const terminal = openTerminal(project, 'TERM=dumb ops it')
  await terminal.shows('[y/N]')
  project.write({ go: '' })
  await waitFor(() => project.exists('said'))
  expect(terminal.screen()).toMatch(/\[y\/N\]$/)
  terminal.type('y', 'Enter')
  expect(await terminal.exitCode()).toBe(0)
  expect(terminal.screen()).toContain('[chatty] chatter')
})
