import { chmodSync } from 'node:fs'
import { expect, test } from 'vitest'
import { action, config, createProject, workflow, type Files } from '../../support/project.js'

/** A project with these shell scripts as programs, by their paths. */
function withPrograms(programs: Record<string, string>, files: Files) {
  const project = createProject({ '.ops/ops.config.ts': config("path: ['bin']"), ...files })
  for (const [path, line] of Object.entries(programs)) {
    project.write({ [path]: `#!/bin/sh\n${line}\n` })
    chmodSync(project.path(path), 0o755)
  }
  return project
}

test('refuses before anything starts or asks, and says how to get each program', async () => {
  const project = withPrograms(
    { 'bin/old': 'echo old 1.5' },
    {
      '.ops/prepare.ts': action("command: 'touch ran || npm ci'"),
      '.ops/image.ts': action(`command: 'true', env: { PATH: '/nowhere' },
        requires: ['docker', { command: 'old', version: '>=1.6', hint: 'brew install old' }]`),
      '.ops/ship.ts': workflow(`effect: 'destructive', steps: {
        prepare: { uses: 'prepare' }, image: { uses: 'image', needs: ['prepare'] } }`),
      '.ops/build.ts': action("command: 'touch ran'"),
      '.ops/odd.ts': action("needs: ['build'], requires: ['no-such-tool'], command: 'true'"),
    },
  )
  const { code, error } = await project.run('ship')
  expect([code, error?.code]).toEqual([1, 'UNAVAILABLE'])
  expect(error?.message).toBe(
    'image requires docker. It is not on PATH.\n  To get it: https://docs.docker.com/get-docker/',
  )
  expect((await project.run('image')).error?.message).toContain(
    `image requires old >=1.6. ${project.path('bin/old')} is version 1.5.0.\n  To get it: brew install old`,
  )
  expect((await project.run('odd')).error?.message).toContain('Install no-such-tool, or add')
  expect(project.exists('ran')).toBe(false)

  const plan = await project.ops(['run', 'ship', '--plan'])
  expect(plan.stdout).toMatch(/Requires:\n +docker +MISSING.*get-docker.*\n +old .*prepare may/)
  expect((await project.ops(['show', 'ship'])).stdout).toMatch(/old >=1\.6 +brew install old/)
  const doctor = await project.ops(['doctor'])
  expect(doctor.code).toBe(1)
  expect(doctor.stdout).toMatch(/docker: It is not on PATH\. Needed by image\.\n.*get-docker/)
})

test("asks each program in its own way, on the action's PATH, once and without secrets", async () => {
  const project = withPrograms(
    {
      'bin/java': '[ "$1" = -version ] && echo \'java version "1.8.0_392"\' >&2',
      'bin/kubectl': '[ "$*" = "version --client" ] && echo "Client Version: v1.29.0-eks-5e0fdde"',
      'bin/sub': '[ "$1" = version ] || { echo "built with 9.9" >&2; exit 2; }; echo sub 20.04',
      'bin/mute': 'echo "No version is set" >&2; exit 1',
      'web/node_modules/.bin/local': 'echo "[$API_TOKEN]" >> ../asked; echo 3.0.0',
      'tools/inherited': 'true',
    },
    {
      '.ops/use.ts': action(`cwd: 'web', secrets: ['API_TOKEN'], command: 'true', requires: [
        { command: 'java', version: '8' }, { command: 'kubectl', version: '>=1.29' },
        { command: 'sub', version: '>=20.04' }, { command: 'local', version: '^3' },
        '../bin/mute', 'inherited']`),
      '.ops/all.ts': workflow(`env: { PATH: '\${workspaceFolder}/tools:\${env:PATH}' },
        steps: { a: { uses: 'use' }, b: { uses: 'use' } }`),
      '.ops/mute.ts': action("command: 'true', requires: [{ command: 'mute', version: '1' }]"),
    },
  )
  const env = { API_TOKEN: 'a-long-secret-value-123' }
  expect((await project.run('all', [], { env })).error).toBeNull()
  expect(project.read('asked')).toBe('[]\n')
  expect((await project.run('use', [], { env })).error?.message).toMatch(/^use requires inherited/)
  expect((await project.run('mute')).error?.message).toContain(
    '"mute --version" failed: No version is set',
  )
})

test('waits for an action that installs the program, and then judges it', async () => {
  const project = withPrograms(
    { 'vendor/linter': 'echo 2.0.0' },
    {
      '.ops/install.ts': action(
        "command: 'mkdir -p node_modules/.bin && cp vendor/linter node_modules/.bin'",
      ),
      '.ops/lint.ts': action("needs: ['install'], requires: ['linter'], command: 'linter'"),
      '.ops/alone.ts': action("requires: ['linter'], command: 'linter'"),
      '.ops/strict.ts': action(`needs: ['install'], command: 'touch ran',
        requires: [{ command: 'linter', version: '>=3' }]`),
    },
  )
  expect((await project.run('lint')).data).toBe('2.0.0\n')
  project.remove('node_modules')
  expect(await project.ops(['install', 'alone'])).toMatchObject({ code: 0, stdout: '2.0.0\n' })
  project.remove('node_modules')
  const { error } = await project.run('strict')
  expect(error?.code).toBe('UNAVAILABLE')
  expect(error?.message).toContain('is version 2.0.0')
  expect(['node_modules', 'ran'].filter(project.exists)).toEqual(['node_modules'])
})
