import { chmodSync } from 'node:fs'
import { expect, test } from 'vitest'
import { createProject, waitFor } from '../support/project.js'
import { openTerminal, terminalTest } from '../support/terminal.js'

test('a failed install says what is left to run, and Prettier is kept out once', async () => {
  const project = createProject({
    'package.json': '{ "packageManager": "pnpm@9.0.0", "prettier": {} }',
    'bin/pnpm': '#!/bin/sh\nexit 1\n',
  })
  chmodSync(project.path('bin/pnpm'), 0o755)
  const options = { env: { PATH: `${project.path('bin')}:${process.env.PATH}` } }
  expect((await project.ops(['init'], options)).stdout).toContain('updated .prettierignore')
  const { code, stderr } = await project.ops(['init', '--install'], options)
  expect(code).toBe(1)
  expect(stderr).toMatch(/pnpm could not install.*\n {2}pnpm install/)
  expect(project.read('.prettierignore')).toBe('.ops/generated/\n')
})

terminalTest('asks a person, and starts the package manager only on a yes', async () => {
  const project = createProject({ 'bin/npm': '#!/bin/sh\necho "$PWD $1" >> ../calls\n' })
  chmodSync(project.path('bin/npm'), 0o755)
  const terminal = openTerminal(project, 'PATH=$PWD/bin:$PATH; ops init; ops init')
  await terminal.shows('Run "npm install --prefix .ops" now?')
  terminal.type('n')
  await waitFor(() => /already set up[^]*now\?/.test(terminal.screen()))
  expect(terminal.screen()).toMatch(/Next:\n +npm install --prefix \.ops/)
  expect(['calls', '.prettierignore'].filter(project.exists)).toEqual([])
  terminal.type('y')
  expect(await terminal.exitCode()).toBe(0)
  expect(project.read('calls')).toBe(`${project.path('.ops')} install\n`)
})
