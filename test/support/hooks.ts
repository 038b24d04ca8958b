import { existsSync, readFileSync } from 'node:fs'
import { action, createProject, start, workflow, type Files, type StartOptions } from './project.js'

export const FILES = `inputs: { files: { type: 'path', list: true, required: true, rest: true, description: 'Files' } }`

/** An action that gets files as "$@". It can leave notes in $OUT, which is outside the repository. */
export const onFiles = (line: string) => action(`${FILES}, command: ${JSON.stringify(line)}`)
export const shell = (line: string, fields = '') =>
  action(`command: ${JSON.stringify(line)}, ${fields}`)
export const preCommit = (steps: string) =>
  workflow(`on: { gitHook: 'pre-commit' }, steps: { ${steps} }`)

/** A git repository with ops installed and generated, in which all the files are committed. */
export async function gitProject(
  files: Files,
  { prefix = '.', commit = true, install = true } = {},
) {
  const project = createProject({ '.gitignore': 'node_modules\n', ...files })
  project.install()
  project.git('init', '--quiet', '--initial-branch=main')
  const env = { OUT: project.path('..') }
  const must = async (...args: string[]) => {
    const { code, stderr } = await project.ops(args, { cwd: prefix })
    if (code !== 0) throw new Error(stderr)
  }
  await must('gen')
  project.git('add', '.')
  if (commit) project.git('commit', '--quiet', '--message=start')
  if (install) await must('hooks', 'install')

  const startGit = (args: string[], options: StartOptions = {}) =>
    start('git', args, {
      cwd: project.root,
      detached: true,
      ...options,
      env: { ...env, ...options.env },
    })
  return {
    ...project,
    env,
    startGit,
    commit: (args: string[] = [], options?: StartOptions) =>
      startGit(['commit', '--message=change', ...args], options).done,
    stage(more: Files) {
      project.write(more)
      project.git('add', '.')
    },
    committed: (file: string) => project.git('show', `HEAD:${file}`),
    status: () => project.git('status', '--porcelain', '--untracked-files=all'),
    /** What an action wrote to $OUT/<name>. */
    noted: (name: string) =>
      existsSync(project.path(`../${name}`))
        ? readFileSync(project.path(`../${name}`), 'utf8')
        : undefined,
  }
}
