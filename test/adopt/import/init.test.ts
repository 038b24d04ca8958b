import { expect, test } from 'vitest'
import { createProject } from '../../support/project.js'
import { openTerminal, terminalTest } from '../../support/terminal.js'

const Makefile = 'build: ## Compile it\n\t@echo built\n'

test('ops init names what it could import, does so when told, and ends with the catalog', async () => {
  const project = createProject({ Makefile })
  const offered = await project.ops(['init'])
  expect(offered.stdout).toMatch(
    /Found 1 task in Makefile[^]*\n {2}hello .*\n\nNext:[^]*ops import\n/,
  )
  expect(project.exists('.ops/build.ts')).toBe(false)

  const done = await project.ops(['init', '--import'])
  expect(done.stdout).toMatch(/Make targets\n {2}build +Compile it\n\nNext:/)
  expect((await project.ops(['gen', '--check'])).code).toBe(0)
})

test('a file that cannot be imported does not stop ops init', async () => {
  const project = createProject({ Makefile: 'a:\n  echo\n' })
  const { code, stderr } = await project.ops(['init', '--import'])
  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringContaining('line 2') })
  expect(project.exists('.ops/hello.ts')).toBe(true)
})

terminalTest('on a terminal, ops init asks', async () => {
  const project = createProject({ Makefile })
  const terminal = openTerminal(project, 'ops init --no-install')
  await terminal.shows('Import them now?')
  terminal.type('Enter')
  await terminal.shows('Compile it')
})
