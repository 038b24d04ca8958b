import { spawnSync } from 'node:child_process'
import { cpSync, renameSync } from 'node:fs'
import { expect, test } from 'vitest'
import { shield } from '../../tools/state/shield.js'
import { action, createProject, opsBin, start, type Files } from '../support/project.js'

const STATE = { '.ops/.state/.gitignore': '*\n', '.ops/.state/audit.jsonl': 'kept\n' }

function repository(files: Files = {}) {
  const project = createProject({ '.ops/a.ts': action("command: 'echo hello'"), ...files })
  project.git('init', '-q')
  project.git('add', '.')
  project.git('commit', '-qm', 'first')
  return project
}

test('the state outlives git clean and git stash in mid-run, and git never shows it', async () => {
  const tidy = 'touch new; git stash -aq; git stash pop -q; git stash -uq; git clean -xfdq'
  const project = repository({ '.ops/tidy.ts': action(`command: 'echo before; ${tidy}'`) })
  const { ok, logFile } = await project.run('tidy')
  expect(ok).toBe(true)
  expect(project.read(logFile!)).toMatch(/^before\n/)
  expect(project.audit().map(({ event }) => event)).toEqual(['start', 'end'])
  expect(project.git('status', '--porcelain')).toBe('')
})

test('any command shields what the first release stored', async () => {
  const project = repository(STATE)
  await project.ops(['service', 'list'])
  project.git('clean', '-xfd')
  expect(project.read('.ops/.state/audit.jsonl')).toBe('kept\n')
})

test('holds in a subfolder, a linked work tree and a submodule, and after a move or a copy', () => {
  const project = repository({ 'sub/.ops/a.ts': '' })
  project.git('worktree', 'add', '-q', '../linked')
  project.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', project.root, 'module')
  project.git('commit', '-qm', 'module')
  for (const root of ['.', 'sub', '../linked', 'module']) {
    for (const [path, text] of Object.entries(STATE)) project.write({ [`${root}/${path}`]: text })
    expect(shield(project.path(`${root}/.ops/.state`))).toBe('shielded')
  }
  const expectKept = (root: string) => {
    project.git('-C', root, 'clean', '-xfd')
    expect(project.read(`${root}/.ops/.state/audit.jsonl`)).toBe('kept\n')
    expect(project.git('-C', root, 'status', '--porcelain')).toBe('')
  }
  project.write({ '../deeper/empty': '' })
  project.git('worktree', 'move', '../linked', '../deeper/linked')
  for (const root of ['.', 'sub', '../deeper/linked', 'module']) expectKept(root)

  cpSync(project.root, project.path('../copy'), { recursive: true, verbatimSymlinks: true })
  project.remove('.git')
  renameSync(project.path('../copy'), project.path('../deeper/moved'))
  for (const root of ['.', 'sub', 'module']) expectKept(`../deeper/moved/${root}`)
})

test.each(['sha1', 'sha256'])(
  'git stash -a with a path works, in a repository of %s',
  async (format) => {
    const project = createProject({ ...STATE, '.ops/a.ts': '' })
    project.git('init', '-q', `--object-format=${format}`)
    project.git('add', '.')
    project.git('commit', '-qm', 'first')
    shield(project.path('.ops/.state'))
    project.write({ new: '' })
    const stash = start('git', ['stash', '-a', '--', '.'], { cwd: project.root })
    expect(await stash.done).toMatchObject({ code: 0 })
    expect(project.git('status', '--porcelain')).toBe('')
    expect(project.git('-C', '.ops/.state', 'log', '--format=%s')).toBe('Empty\n')
    expect(project.read('.ops/.state/audit.jsonl')).toBe('kept\n')
  },
)

test('git add works in a checkout whose repository was made anew', () => {
  const project = repository(STATE)
  shield(project.path('.ops/.state'))
  project.remove('.git')
  project.git('init', '-q')
  project.git('add', '-A')
  expect(project.git('ls-files')).toBe('.ops/a.ts\n')
})

test('gives way to a .gitignore that brings the state into sight, and doctor says so', async () => {
  const project = repository(STATE)
  shield(project.path('.ops/.state'))
  project.write({ '.gitignore': '!.ops/**\n' })
  expect((await project.ops(['doctor'])).stdout).toMatch(/warn +state .*git clean/)
  project.git('add', '-A')
  expect(project.git('ls-files')).toBe('.gitignore\n.ops/a.ts\n')

  project.write({ '.ops/.gitignore': '.state\n' })
  expect(shield(project.path('.ops/.state'))).toBe('shielded')
})

const SANDBOX = '--unshare-user --unshare-pid --bind / / --dev /dev --proc /proc'.split(' ')

test.runIf(spawnSync('bwrap', [...SANDBOX, 'true']).status === 0)(
  'a run where .git is read-only is recorded in the same history',
  async () => {
    const project = repository()
    const git = project.path('.git')
    const words = [...SANDBOX, '--ro-bind', git, git, process.execPath, opsBin, 'run', 'a']
    const runInSandbox = () => start('bwrap', words, { cwd: project.root }).done
    expect(await runInSandbox()).toMatchObject({ code: 0 })
    expect(project.git('status', '--porcelain')).toBe('')
    await project.run('a')
    expect(await runInSandbox()).toMatchObject({ code: 0 })
    project.git('clean', '-xfd')
    expect(project.audit()).toHaveLength(6)
  },
)
