import { expect, test } from 'vitest'
import { gitProject, shell } from '../../support/hooks.js'
import { start } from '../../support/project.js'

const CHECK = shell('echo "$PWD" > "$OUT/checked"', "on: { gitHook: 'pre-commit' }")
const FIRST_RELEASE_HOOK = `#!/bin/sh
# Written by "ops hooks install". ".ops/ops hooks uninstall" removes it.
[ -f .ops/ops ] && exec /bin/sh .ops/ops hooks run pre-commit "$@"
for file in .ops/*; do
  [ -e "$file" ] || continue
  echo 'ops: .ops/ops is missing, so the pre-commit hook cannot run. Run "ops gen".' >&2
  exit 2
done
echo 'ops: this checkout has no scripts, so the pre-commit hook has nothing to run.' >&2
`

test('a checkout with core.autocrlf launches, is fresh, serves agents and commits', async () => {
  const project = await gitProject({
    '.ops/check.ts': CHECK,
    '.ops/tool.ts': shell('true', 'agentTool: true, env: { LINES: `one\ntwo` }'),
  })
  const checkOutAgain = (): void => {
    project.remove('.ops')
    project.git('checkout', '--quiet', '.')
  }
  project.git('config', 'core.autocrlf', 'true')
  checkOutAgain()
  expect(project.read('.ops/tool.ts')).toContain('\r\n')
  const checked = await start('.ops/ops', ['gen', '--check'], { cwd: project.root }).done
  expect(checked).toMatchObject({ code: 0, stderr: '' })
  expect((await project.call('tool')).error).toBeNull()

  // As on a branch from before that file.
  project.git('rm', '--quiet', '.ops/.gitattributes')
  checkOutAgain()
  expect(project.read('.ops/ops')).toContain('\r\n')
  expect(await project.commit()).toMatchObject({ code: 0 })
  expect(project.noted('checked')).toBe(`${project.root}\n`)
})

test("a hook of the first release runs and is renewed, and a user's .gitattributes stays", async () => {
  const project = await gitProject({ '.ops/check.ts': CHECK, '.ops/.gitattributes': '* -diff\n' })
  expect(project.read('.ops/.gitattributes')).toBe('* -diff\n')
  const current = project.read('.git/hooks/pre-commit')
  project.write({ '.git/hooks/pre-commit': FIRST_RELEASE_HOOK })
  await project.commit(['--allow-empty'])
  expect(project.noted('checked')).toBe(`${project.root}\n`)
  await project.ops(['hooks', 'install'])
  expect(project.read('.git/hooks/pre-commit')).toBe(current)
})

test('a nested work tree or submodule leaves the checkout around it alone', async () => {
  const project = await gitProject({ '.ops/check.ts': CHECK })
  project.git('worktree', 'add', '--quiet', 'tree')
  await project.commit(['--allow-empty'], { cwd: project.path('tree') })
  expect(project.noted('checked')).toBe(`${project.path('tree')}\n`)

  project.remove('tree/.ops/check.ts')
  await project.ops(['hooks', 'install'], { cwd: 'tree' })
  expect(project.exists('.git/hooks/pre-commit')).toBe(true)

  project.git(
    '-c',
    'protocol.file.allow=always',
    'submodule',
    '--quiet',
    'add',
    project.root,
    'module',
  )
  for (const cwd of ['tree', 'module']) {
    project.remove(`${cwd}/.ops`)
    const { stderr } = await project.ops(['run', 'check'], { cwd, env: project.env })
    expect(stderr).toContain('There is no .ops/ folder')
  }
})
