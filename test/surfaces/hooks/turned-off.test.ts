import { expect, test } from 'vitest'
import { action, generatedProject } from '../../support/project.js'

const OFF_IN_SHELL = {
  GIT_CONFIG_COUNT: '1',
  GIT_CONFIG_KEY_0: 'core.hooksPath',
  GIT_CONFIG_VALUE_0: '',
}

test('where core.hooksPath is turned off, install and doctor say by what, and write nothing', async () => {
  const project = await generatedProject({
    '.ops/check.ts': action("on: { gitHook: 'pre-commit' }, command: 'false'"),
  })
  project.git('init', '-q')
  const env = OFF_IN_SHELL
  const refused = { code: 1, stderr: expect.stringContaining('GIT_CONFIG_') }
  expect(await project.ops(['hooks', 'install'], { env })).toMatchObject(refused)
  expect((await project.ops(['doctor'], { env })).stdout).toMatch(/fail +hooks .*GIT_CONFIG_/)
  expect(project.exists('pre-commit')).toBe(false)

  project.git('config', 'core.hooksPath', '/dev/null')
  expect((await project.ops(['hooks', 'install'])).stderr).toContain('--local --unset')
})
