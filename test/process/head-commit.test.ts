import { expect, onTestFinished, test, vi } from 'vitest'
import { headCommit } from '../../tools/process/head-commit.js'
import { createProject } from '../support/project.js'

function repositoryWithCommit(...flags) {
  const project = createProject({ 'sub/file': '' })
  project.git('init', '-q', '-b', 'main', ...flags)
  project.git('commit', '--allow-empty', '-qm', 'first')
  return project
}

function withoutGit(work) {
  vi.stubEnv('PATH', '/nonexistent')
  try {
    return work()
  } finally {
    vi.unstubAllEnvs()
  }
}

const PACK = ['pack-refs', '--all']
const COMMIT = ['commit', '--allow-empty', '-qm', 'second']
const WORKTREE = ['worktree', 'add', '-q', '-b', 'feature/x', '../linked']

test.each([
  ['a branch', [], '.'],
  ['a subfolder', [], 'sub'],
  ['a detached HEAD', [['checkout', '-q', '--detach'], COMMIT], '.'],
  ['packed refs', [['branch', 'a/main'], ['branch', 'main2'], COMMIT, PACK], '.'],
  ['a commit after packing', [PACK, COMMIT], '.'],
  ['a linked worktree', [WORKTREE, COMMIT], '../linked'],
  ['a linked worktree with packed refs', [WORKTREE, COMMIT, PACK], '../linked'],
])('agrees with git, without starting it, for %s', (_, commands, folder) => {
  const project = repositoryWithCommit()
  for (const args of commands) project.git(...args)
  const expected = project.git('-C', folder, 'rev-parse', 'HEAD').trim()
  expect(withoutGit(() => headCommit(project.path(folder)))).toBe(expected)
})

test('reads a SHA-256 repository', () => {
  const { root, git } = repositoryWithCommit('--object-format=sha256')
  expect(withoutGit(() => headCommit(root))).toBe(git('rev-parse', 'HEAD').trim())
})

test('asks git about a branch that points at another', () => {
  const { root, git } = repositoryWithCommit()
  git('symbolic-ref', 'refs/heads/alias', 'refs/heads/main')
  git('symbolic-ref', 'HEAD', 'refs/heads/alias')
  expect(headCommit(root)).toBe(git('rev-parse', 'HEAD').trim())
})

test('follows GIT_DIR where there is no .git', () => {
  const { path, git } = repositoryWithCommit()
  vi.stubEnv('GIT_DIR', path('.git'))
  onTestFinished(() => void vi.unstubAllEnvs())
  expect(headCommit(createProject().root)).toBe(git('rev-parse', 'HEAD').trim())
})

test('is null before the first commit', () => {
  const { root, git } = createProject()
  git('init', '-q')
  expect(headCommit(root)).toBeNull()
})
