import { expect, onTestFinished, test } from 'vitest'
import { GitShell } from '../../tools/process/git-shell.js'
import { createProject } from '../support/project.js'

function shellIn(files = {}, env = process.env) {
  const project = createProject(files)
  project.git('init', '--quiet')
  const shell = new GitShell({ cwd: project.root, env })
  onTestFinished(() => shell.close())
  const git = (args: string[], lines?: string[]) =>
    shell.run(args, project.path('.git/index'), lines)
  return { project, git }
}

test('words and lines reach git as they are', async () => {
  const names = ["it's", '$(touch hit)', '`touch hit`)', 'a\nb', '%s\\0', '-n', 'é ü', '} 3>&1']
  const { project, git } = shellIn(Object.fromEntries(names.map((name) => [name, ''])))
  await git(['update-index', '--add', '-z', '--stdin'], names)
  const listed = await git(['--literal-pathspecs', 'ls-files', '-z', '--', ...names])
  expect(listed.split('\0').slice(0, -1).sort()).toEqual(names.toSorted())
  expect(project.exists('hit')).toBe(false)
})

test('each of several calls at once gets its own answer, however long, or its own failure', async () => {
  const text = 'é^'.repeat(1_000_000)
  const { project, git } = shellIn({ big: text })
  project.git('add', 'big')
  const [long, failed, short] = await Promise.allSettled([
    git(['cat-file', 'blob', ':big']),
    git(['cat-file', 'blob', ':absent']),
    git(['ls-files']),
  ])
  expect(long.value === text).toBe(true)
  expect(failed.reason.message).toMatch(/"git cat-file blob :absent" failed .*does not exist/)
  expect(short.value).toBe('big\n')
})

test('a call fails if the shell is killed, and the next one works', async () => {
  const { git } = shellIn()
  await expect(git(['-c', 'alias.die=!kill -KILL 0', 'die'])).rejects.toThrow('has ended')
  expect(await git(['ls-files'])).toBe('')
})

test('says so if git is not installed', async () => {
  const { git } = shellIn({}, { PATH: '/absent' })
  await expect(git(['status'])).rejects.toThrow('git could not start')
})
