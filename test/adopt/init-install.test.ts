import { chmodSync } from 'node:fs'
import { expect, test } from 'vitest'
import { createProject } from '../support/project.js'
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

terminalTest('asks a person, and installs nothing on a no', async () => {
  const project = createProject()
  const terminal = openTerminal(project, 'ops init')
  await terminal.shows('Run "npm install --prefix .ops" now?')
  terminal.type('n')
  expect(await terminal.exitCode()).toBe(0)
  expect(terminal.screen()).toMatch(/Next:\n +npm install --prefix \.ops/)
  expect(['.ops/node_modules', '.prettierignore'].filter(project.exists)).toEqual([])
})
