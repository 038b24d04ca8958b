import * as fs from 'node:fs'
import { expect, test } from 'vitest'
import { FILES, gitProject, onFiles, preCommit, shell } from '../../support/hooks.js'
import { action, waitFor, workflow } from '../../support/project.js'

const text = (first, last) => `${first}\n2\n3\n4\n5\n6\n${last}\n`
const FIX = `fix: { uses: 'fix', staged: { files: '**/*.txt' }, fix: true }`
const LINE = `perl -pi -e 's/ugly/neat/' -- "$@" && ls -l "$@" > "$OUT/seen" && [ -z "\${FAIL:-}" ]`
const SCRIPTS = {
  '.ops/fix.ts': action(`${FILES}, agentTool: true, command: ${JSON.stringify(LINE)}`),
  '.ops/pre-commit.ts': preCommit(FIX),
}

test('a fix that empties a commit stops it, unless that was meant', async () => {
  const project = await gitProject({ ...SCRIPTS, 'a.txt': 'neat\n' })
  const commit = (...args: string[]) => {
    project.stage({ 'a.txt': 'ugly\n' })
    return project.commit(args)
  }
  const stopped = await commit('-m', '--amend')
  expect([stopped.code, project.status()]).toEqual([1, ''])
  expect(stopped.stderr).toContain('nothing to commit')
  expect((await commit('--amend')).code).toBe(0)
  expect((await commit('--allow-empty')).code).toBe(0)
  project.write({ '.git/MERGE_HEAD': project.git('commit-tree', '-m', 'side', 'HEAD^{tree}') })
  expect((await commit()).code).toBe(0)
})

test('keeps modes, with core.fileMode off too, and what git does not watch', async () => {
  const names = ['own.txt', 'run.txt', 'whole.txt']
  const project = await gitProject({ ...SCRIPTS, 'local.ini': '', 'far/x.txt': '' })
  const modes = () => names.map((name) => fs.statSync(project.path(name)).mode & 0o777)
  project.git('config', 'core.fileMode', 'false')
  project.stage(Object.fromEntries([...names, 'far/x.txt'].map((name) => [name, text('ugly', 7)])))
  project.write({ 'own.txt': text('ugly', 8), 'run.txt': text('ugly', 8), 'local.ini': 'mine' })
  for (const name of names) fs.chmodSync(project.path(name), name === 'run.txt' ? 0o750 : 0o600)
  project.git('update-index', '--assume-unchanged', 'local.ini')
  project.git('update-index', '--skip-worktree', 'far/x.txt')
  project.remove('far')

  expect((await project.commit([], { env: { FAIL: '1' } })).code).toBe(1)
  expect(project.noted('seen').match(/^\S{10}/gm)).toEqual([
    '-rw-------',
    '-rwxr-x---',
    '-rw-------',
  ])
  expect(modes()).toEqual([0o600, 0o750, 0o600])
  expect((await project.commit()).code).toBe(0)
  expect([modes(), project.read('run.txt')]).toEqual([[0o600, 0o750, 0o600], text('neat', 8)])
  expect(project.git('ls-files', '-v', 'far', 'local.ini')).toBe('S far/x.txt\nh local.ini\n')
  expect([project.exists('far'), project.read('local.ini')]).toEqual([false, 'mine'])
})

test("a filter gets its key in a person's commit, and not in an agent's call", async () => {
  const project = await gitProject({
    ...SCRIPTS,
    '.ops/tidy.ts': workflow(`agentTool: true, steps: { ${FIX} }`),
    '.gitattributes': '*.txt filter=crypt\n',
  })
  const filter = 'echo "$CRYPT_KEY" >> "$OUT/keys"; [ -n "$CRYPT_KEY" ] && tr a-z n-za-m || cat'
  for (const way of ['clean', 'smudge']) project.git('config', `filter.crypt.${way}`, filter)
  const env = { ...project.env, CRYPT_KEY: 'Vq7mZt2LxR9bKw4N' }
  const add = (content: string) => {
    project.write({ 'a.txt': content })
    return project.startGit(['add', 'a.txt'], { env }).done
  }
  await add('ugly\n')
  await project.commit([], { env })
  expect([project.committed('a.txt'), project.read('a.txt')]).toEqual(['arng\n', 'neat\n'])

  await add('ugly too\n')
  project.write({ '../keys': '', 'a.txt': 'ugly too\nlater\n' })
  expect((await project.call('tidy', {}, { env })).error).toBeNull()
  expect(project.noted('keys')).toMatch(/^\n+$/)
  expect([project.git('show', ':a.txt'), project.read('a.txt')]).toEqual([
    'htyl gbb\n',
    'ugly too\nlater\n',
  ])
})

test('a first fix is not blamed for what hiding has uncovered', async () => {
  const project = await gitProject({
    '.ops/make.ts': shell('echo made > made.txt'),
    '.ops/pre-commit.ts': preCommit(`make: { uses: 'make', fix: true }`),
    'crlf.txt': 'a\r\n',
  })
  // git now lists this file as changed, even straight from the index.
  project.write({ '.git/info/attributes': 'crlf.txt text eol=lf\n', 'crlf.txt': 'a\r\nb\r\n' })
  expect((await project.commit(['--allow-empty'])).code).toBe(0)
  expect(project.git('show', '--name-only', '--format=')).toBe('made.txt\n')

  project.write({ '.gitignore': 'node_modules\nprivate.txt\n', 'private.txt': '' })
  expect((await project.commit(['--allow-empty'])).code).toBe(0)
  expect(project.git('show', '--name-only', '--format=')).toBe('')
})

test('what is saved while a workflow waits for its lock is hidden too', async () => {
  const project = await gitProject({
    '.ops/see.ts': onFiles('cat "$@" > "$OUT/seen"; until [ -e "$OUT/go" ]; do sleep 0.05; done'),
    '.ops/pre-commit.ts': workflow(`on: { gitHook: 'pre-commit' }, exclusive: true,
      steps: { see: { uses: 'see', staged: { files: '*.txt' }, fix: true } }`),
  })
  project.stage({ 'a.txt': 'staged\n' })
  const holding = project.ops(['run', 'pre-commit', '--all-files'], { env: project.env })
  await waitFor(() => project.noted('seen') !== undefined)
  const commit = project.startGit(['commit', '--message=change'])
  let said = ''
  commit.child.stderr.on('data', (chunk) => (said += chunk))
  await waitFor(() => said.includes('waiting'))
  project.write({ 'a.txt': 'later\n', '../go': '' })
  await Promise.all([holding, commit.done])
  expect([project.noted('seen'), project.committed('a.txt'), project.read('a.txt')]).toEqual([
    'staged\n',
    'staged\n',
    'later\n',
  ])
})

test('an unstaged .gitattributes changes neither what is committed nor the work tree', async () => {
  const project = await gitProject({ ...SCRIPTS, '.gitattributes': '#\n' })
  for (const way of ['clean', 'smudge'])
    project.git('config', `filter.turn.${way}`, 'tr a-z n-za-m')
  project.stage({ 'a.txt': text('ugly', 7) })
  project.write({ 'a.txt': text('ugly', 8), '.gitattributes': '*.txt filter=turn\n' })
  expect((await project.commit()).code).toBe(0)
  expect([
    project.committed('a.txt'),
    project.read('a.txt'),
    project.read('.gitattributes'),
  ]).toEqual([text('neat', 7), text('neat', 8), '*.txt filter=turn\n'])
})

test.each([
  ['* text=auto', '\r\n'],
  ['*.txt text eol=crlf', '\n'],
])('with %j, a fix is merged into a file whose lines end in %j', async (attributes, end) => {
  const project = await gitProject({ ...SCRIPTS, '.git/info/attributes': attributes })
  const saved = (first, last) => text(first, last).replaceAll('\n', end)
  project.stage({ 'a.txt': saved('ugly', 7) })
  project.write({ 'a.txt': saved('ugly', 8) })
  expect((await project.commit()).code).toBe(0)
  expect([project.committed('a.txt'), project.read('a.txt')]).toEqual([
    text('neat', 7),
    saved('neat', 8),
  ])
})

test('a new file stays out of the commit if an unstaged .gitignore ignores it', async () => {
  const project = await gitProject({
    '.ops/make.ts': shell('mkdir cache; touch cache/token made.txt'),
    '.ops/pre-commit.ts': preCommit(`make: { uses: 'make', fix: true }`),
  })
  project.write({ '.gitignore': 'node_modules\ncache/\n' })
  expect((await project.commit(['--allow-empty'])).code).toBe(0)
  expect(project.git('show', '--name-only', '--format=')).toBe('made.txt\n')
})
