import { expect, test } from 'vitest'
import { managerOf, runScriptCommand } from '../../tools/generate/package-managers.js'
import { createProject } from '../support/project.js'

test.each([
  ['npm', undefined, []],
  ['npm', undefined, ['deno.lock']],
  ['pnpm', undefined, ['bun.lock', 'yarn.lock', 'package-lock.json', 'pnpm-workspace.yaml']],
  ['yarn', undefined, ['yarn.lock', '.yarnrc.yml']],
  ['yarn-classic', undefined, ['bun.lock', 'yarn.lock']],
  ['bun', undefined, ['package-lock.json', 'bun.lockb']],
  ['npm', 'npm@10.0.0', ['pnpm-lock.yaml']],
  ['yarn-classic', 'yarn@1.22.22', ['.yarnrc.yml']],
  ['yarn', 'yarn@10.0.0', ['yarn.lock']],
  ['bun', 'unheard-of@1.0.0', ['bun.lock']],
])('chooses %s for the packageManager %s and the files %j', (expected, packageManager, files) => {
  const project = createProject({
    'package.json': JSON.stringify({ packageManager }),
    ...Object.fromEntries(files.map((file) => [file, ''])),
  })
  expect(managerOf(project.root)).toBe(expected)
})

test('only npm gets a -- before the arguments of a script', () => {
  expect(runScriptCommand('npm', 'build', '-x')).toEqual(['npm', 'run', 'build', '--', '-x'])
  for (const program of ['pnpm', 'yarn', 'bun'] as const) {
    expect(runScriptCommand(program, 'build', '-x')).toEqual([program, 'run', 'build', '-x'])
  }
})
