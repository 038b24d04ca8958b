import * as fs from 'node:fs'
import { expect, test } from 'vitest'
import { FILES, gitProject, onFiles, preCommit, shell } from '../../support/hooks.js'
import { action, waitFor } from '../../support/project.js'

const text = (first, last) => `${first}\n2\n3\n4\n5\n6\n${last}\n`
const CHAIN = {
  '.ops/format.ts': onFiles(`perl -pi -e 's/ugly/neat/' -- "$@"`),
  '.ops/check.ts': onFiles(
    'printf "%s\\0" "$@" > "$OUT/files"; cat "$@" > "$OUT/seen"; eval "${THEN:-}"',
  ),
  '.ops/pre-commit.ts': preCommit(`
    format: { uses: 'format', staged: { files: '**/*.txt' }, fix: true },
    check: { uses: 'check', staged: { files: '**/*.txt' }, needs: ['format'] }`),
  'a.txt': text(1, 7),
  'b.txt': 'b\n',
}
const HANG = { env: { THEN: 'echo $PPID > "$OUT/pid"; sleep 60' } }
const backups = (project) => fs.readdirSync(project.path('.git/ops-backup'))
const given = (project) => project.noted('files').split('\0').slice(0, -1)

async function partlyStaged(files) {
  const project = await gitProject({ ...CHAIN, ...files })
  project.stage({ 'a.txt': text('ugly', 7) })
  project.write({ 'a.txt': text('ugly', 'later'), 'b.txt': 'ugly later\n' })
  return project
}

function expectAsBefore(project) {
  expect(project.git('show', ':a.txt')).toBe(text('ugly', 7))
  expect(project.read('a.txt')).toBe(text('ugly', 'later'))
  expect(project.read('b.txt')).toBe('ugly later\n')
  expect(project.status()).toBe('MM a.txt\n M b.txt\n')
}

test('commits the fixed staged half, and gives the unstaged half back with the fix', async () => {
  const project = await partlyStaged()
  const { code, stderr } = await project.commit([], { env: { THEN: 'cat b.txt >> "$OUT/seen"' } })
  expect(code, stderr).toBe(0)
  expect(project.noted('seen')).toBe(`${text('neat', 7)}b\n`)
  expect(project.committed('a.txt')).toBe(text('neat', 7))
  expect(project.read('a.txt')).toBe(text('neat', 'later'))
  expect(project.status()).toBe(' M a.txt\n M b.txt\n')
  expect(backups(project)).toEqual([])
})

test('leaves the index and the work tree as they were when a step fails', async () => {
  const project = await partlyStaged()
  const { code, stderr } = await project.commit([], { env: { THEN: 'exit 1' } })
  expect(code).toBe(1)
  expect(stderr).toContain('its fixes were undone')
  expectAsBefore(project)
})

test.each([[[]], [['--all']], [['a.txt']]])(
  'leaves both as they were after Ctrl-C in git commit %j',
  async (args) => {
    const project = await partlyStaged()
    const { child, done } = project.startGit(['commit', '--message=x', ...args], HANG)
    await waitFor(() => project.noted('pid'))
    process.kill(-child.pid, 'SIGINT')
    await done
    expectAsBefore(project)
    expect(fs.readdirSync(project.path('.git')).filter((name) => /\.lock$/.test(name))).toEqual([])
  },
)

test('keeps the unstaged version whole when the fix conflicts with it', async () => {
  const project = await partlyStaged()
  project.write({ 'a.txt': text('ugly, and more', 7) })
  const { code, stderr } = await project.commit()
  expect(code).toBe(0)
  expect(stderr).toContain('a.txt conflict with your unstaged changes')
  expect(project.committed('a.txt')).toBe(text('neat', 7))
  expect(project.read('a.txt')).toBe(text('ugly, and more', 7))
})

test('keeps what someone saves over a hidden file during a run that fails', async () => {
  const project = await partlyStaged()
  const { stderr } = await project.commit([], { env: { THEN: 'echo saved > b.txt; exit 1' } })
  expectAsBefore(project)
  const [, folder] = /The other version is in (.*)/.exec(stderr)
  expect(fs.readFileSync(`${folder}/b.txt`, 'utf8')).toBe('saved\n')
})

test('fixes reach the commit and the index with --all, with paths, and from "ops run"', async () => {
  const project = await gitProject(CHAIN)
  project.write({ 'a.txt': 'ugly 1\n' })
  await project.commit(['--all'])
  expect([project.committed('a.txt'), project.status()]).toEqual(['neat 1\n', ''])

  project.stage({ 'b.txt': 'ugly, for later\n' })
  project.write({ 'a.txt': 'ugly 2\n' })
  await project.commit(['a.txt'])
  expect([project.committed('a.txt'), project.status()]).toEqual(['neat 2\n', 'M  b.txt\n'])
  expect(given(project)).toEqual(['a.txt'])

  project.write({ 'b.txt': 'ugly, for later\n', 'a.txt': 'ugly 3\n' })
  expect((await project.run('pre-commit', [], { env: project.env })).ok).toBe(true)
  expect(project.git('show', ':b.txt')).toBe('neat, for later\n')
  expect([project.read('a.txt'), project.status()]).toEqual(['ugly 3\n', ' M a.txt\nM  b.txt\n'])
})

test('stages what the fix changed, and not what a step beside it did or what was lying around', async () => {
  const project = await gitProject({
    '.ops/generate.ts': shell('sleep 0.3; echo new | tee made a announced; rm gone'),
    '.ops/scribble.ts': shell('echo scribbled | tee b scrap'),
    '.ops/format.ts': onFiles('echo cache > cache'),
    '.ops/pre-commit.ts':
      preCommit(`generate: { uses: 'generate', fix: true }, scribble: { uses: 'scribble' },
      format: { uses: 'format', fix: true, staged: { files: 'c' } }`),
    ...{ a: '', b: '', gone: '' },
  })
  project.stage({ c: 'c' })
  project.write({ untracked: 'u', announced: 'n' })
  project.git('add', '--intent-to-add', 'announced')
  const { stderr } = await project.commit()
  expect(project.git('show', '--format=', '--name-status', '--no-renames')).toBe(
    'M\ta\nA\tc\nD\tgone\nA\tmade\n',
  )
  expect(project.status()).toBe(' A announced\n M b\n?? cache\n?? scrap\n?? untracked\n')
  expect(stderr).toContain('new, and not staged: cache')
})

test('does not call a new file unstaged that a step has staged itself', async () => {
  const project = await gitProject({
    '.ops/format.ts': onFiles('touch added left; git add added'),
    '.ops/pre-commit.ts': preCommit(
      "format: { uses: 'format', fix: true, staged: { files: 'c' } }",
    ),
  })
  project.stage({ c: 'c' })
  expect((await project.commit()).stderr).toContain('new, and not staged: left\n')
})

test('checks a first commit, odd names, renames, deletions and a merge', async () => {
  const project = await gitProject(CHAIN, { commit: false })
  const odd = [
    '-rf.txt',
    '*.txt',
    ':(top)x.txt',
    '.hidden.txt',
    'a "b\' $(c).txt',
    'back\\slash.txt',
    'line\nbreak.txt',
    '文 件.txt',
  ]
  project.stage(Object.fromEntries(odd.map((name) => [name, text('ugly', 7)])))
  project.write(Object.fromEntries(odd.map((name) => [name, text('ugly', 'later')])))
  expect((await project.commit()).code).toBe(0)
  expect(given(project).sort()).toEqual(['./-rf.txt', ...odd.slice(1), 'a.txt', 'b.txt'].sort())
  for (const name of odd) expect(project.read(name)).toBe(text('neat', 'later'))
  expect(project.git('grep', '--count', '^neat', 'HEAD').trim().split('\n')).toHaveLength(
    odd.length,
  )

  project.git('checkout', '--quiet', '--force', '-b', 'side')
  project.git('mv', 'a.txt', 'moved.txt')
  project.git('rm', '--quiet', '.hidden.txt')
  project.stage({ 'b.txt': 'side\n' })
  await project.commit()
  expect(given(project)).toEqual(['b.txt', 'moved.txt'])

  project.git('checkout', '--quiet', 'main')
  project.stage({ 'b.txt': 'main\n' })
  project.git('commit', '--no-verify', '--message=main')
  await project.startGit(['merge', 'side']).done
  expect((await project.run('pre-commit')).error.message).toContain('"b.txt" has a conflict')
  project.stage({ 'b.txt': 'ugly both\n' })
  project.write({ 'moved.txt': 'later\n' })
  expect((await project.commit()).code).toBe(0)
  expect(project.git('log', '-1', '--format=%p').split(' ')).toHaveLength(2)
  expect([project.committed('b.txt'), project.status()]).toEqual(['neat both\n', ' M moved.txt\n'])
})

test('hides and restores deletions, modes, links, binary files and a file swapped for a folder', async () => {
  const project = await gitProject({
    '.ops/look.ts': shell(
      'test ! -x mode; cat deep/er/gone was-file was-folder/f link binary > "$OUT/seen"',
      "on: { gitHook: 'pre-commit' }",
    ),
    ...{
      'deep/er/gone': '1',
      'was-file': '2',
      'was-folder/f': '3',
      link: '4',
      binary: '5',
      mode: '',
    },
  })
  for (const path of ['deep', 'was-file', 'was-folder', 'link']) project.remove(path)
  project.write({
    'was-file/precious': 'p',
    'was-folder': 'q',
    binary: Buffer.from([0, 255, 13, 10]),
  })
  fs.symlinkSync('nowhere', project.path('link'))
  fs.chmodSync(project.path('mode'), 0o750)
  const before = project.status()
  const { code, stderr } = await project.commit(['--allow-empty'])
  expect([code, stderr, project.noted('seen')]).toEqual([0, '', '12345'])
  expect(project.status()).toBe(before)
  expect([project.read('was-file/precious'), project.read('was-folder')]).toEqual(['p', 'q'])
  expect([...fs.readFileSync(project.path('binary'))]).toEqual([0, 255, 13, 10])
  expect(fs.readlinkSync(project.path('link'))).toBe('nowhere')
  expect(fs.statSync(project.path('mode')).mode & 0o777).toBe(0o750)
  expect(project.exists('deep')).toBe(false)
})

test('starts nothing and hides nothing when no staged file matches', async () => {
  const project = await gitProject(CHAIN)
  project.stage({ 'notes.md': 'n' })
  project.write({ 'a.txt': 'later' })
  const { ctimeMs } = fs.statSync(project.path('a.txt'))
  const { code, stderr } = await project.commit()
  expect(code).toBe(0)
  expect(stderr).toContain('[check] skipped (no staged file matches)')
  expect(project.audit().map(({ actionId }) => actionId)).toEqual(['pre-commit', 'pre-commit'])
  expect(fs.statSync(project.path('a.txt')).ctimeMs).toBe(ctimeMs)
})

test('gives 5,000 staged files to a script and to a command', async () => {
  const project = await gitProject({
    ...CHAIN,
    '.ops/format.ts': action(
      `${FILES}, run: ({ inputs, $ }) => $\`perl -pi -e s/ugly/neat/ \${inputs.files}\``,
    ),
  })
  const name = (index) => `packages/some/long/folder/component-${index}.txt`
  project.stage(
    Object.fromEntries(Array.from({ length: 5000 }, (_, index) => [name(index), 'ugly\n'])),
  )
  // The command gets them in batches.
  const env = { THEN: 'cat "$OUT/seen" >> "$OUT/all"' }
  const { code, stderr } = await project.commit(['--quiet'], { env })
  expect(code, stderr).toBe(0)
  expect(project.noted('all')).toBe('neat\n'.repeat(5000))
  expect([project.committed(name(4999)), project.status()]).toEqual(['neat\n', ''])
})
