import { execFileSync, spawn } from 'node:child_process'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { onTestFinished, vi } from 'vitest'
import type { Result } from '../../tools/define/result.js'
import type { AuditRecord } from '../../tools/state/audit/record.js'

/** The content of each file, by its path from the project's root. */
export type Files = Record<string, string | Uint8Array>
export type Project = ReturnType<typeof createProject>

/** Takes what cleans up. Left out, that happens when the test ends. */
type AtEnd = (cleanUp: () => void | Promise<void>) => void

export interface StartOptions {
  cwd?: string
  env?: NodeJS.ProcessEnv
  /** Null leaves stdin open. */
  input?: string | Uint8Array | null
  detached?: boolean
  atEnd?: AtEnd
}

interface Finished {
  code: number | null
  signal: NodeJS.Signals | null
  stdout: string
  stderr: string
}

interface ProjectOptions {
  /** The name of the root folder. */
  folder?: string
  atEnd?: AtEnd
}

export const repository = fileURLToPath(new URL('../..', import.meta.url))
export const opsBin = join(repository, 'bin/ops.js')

/** Tests see none of the developer's own variables, so that they mean the same everywhere. */
export const cleanEnv = {
  PATH: process.env.PATH,
  HOME: process.env.HOME,
  TMPDIR: process.env.TMPDIR,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
}

/** The source of a script whose definition has these fields, which start on line 4. */
export function action(fields: string, preamble = '') {
  return `import { defineAction, OpsError } from 'ops-as-code'; ${preamble}
export default defineAction({
  description: 'Does one small thing for a test. Returns what it did.',
  ${fields}
})
`
}

export function workflow(fields: string, preamble = '') {
  return action(fields, preamble).replaceAll('defineAction', 'defineWorkflow')
}

export function config(fields: string) {
  return `import { defineConfig } from 'ops-as-code'\nexport default defineConfig({ ${fields} })\n`
}

/** Starts a program. `done` resolves when it has ended; it is killed when the test ends. */
export function start(
  program: string,
  args: string[],
  { cwd, env = {}, input = '', detached = false, atEnd = onTestFinished }: StartOptions = {},
) {
  const child = spawn(program, args, { cwd, env: { ...cleanEnv, ...env }, detached })
  const output = { stdout: '', stderr: '' }
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text))
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text))
  child.stdin.on('error', () => {})
  if (input !== null) child.stdin.end(input)
  atEnd(() => void child.kill('SIGKILL'))
  const done = new Promise<Finished>((resolve, reject) => {
    child.on('error', reject)
    child.on('close', (code, signal) => resolve({ code, signal, ...output }))
  })
  return { child, output, done }
}

/** A scratch repository made from a map of files, removed when the test ends. */
export function createProject(
  files: Files = {},
  { folder = 'repo', atEnd = onTestFinished }: ProjectOptions = {},
) {
  const parent = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'ops-test-')))
  // A process that is still ending may write once more, as bash does its history.
  const remove = () => fs.rmSync(parent, { recursive: true, force: true })
  atEnd(() => vi.waitFor(remove, { timeout: 60_000 }))
  const root = join(parent, folder)
  fs.mkdirSync(root)

  const project = {
    root,
    path: (file: string) => join(root, file),
    exists: (file: string) => fs.existsSync(project.path(file)),
    read: (file: string) => fs.readFileSync(project.path(file), 'utf8'),
    readJson: (file: string): unknown => JSON.parse(project.read(file)),
    remove: (file: string) => fs.rmSync(project.path(file), { recursive: true }),
    write(more: Files) {
      for (const [file, content] of Object.entries(more)) {
        fs.mkdirSync(dirname(project.path(file)), { recursive: true })
        fs.writeFileSync(project.path(file), content)
      }
    },
    /** Links this checkout in as the installed package, for the launcher to find. */
    install() {
      fs.mkdirSync(project.path('node_modules'), { recursive: true })
      fs.symlinkSync(repository, project.path('node_modules/ops-as-code'))
    },
    git: (...args: string[]) =>
      execFileSync('git', args, { cwd: root, env: cleanEnv, encoding: 'utf8' }),
    start: (args: string[], options: StartOptions = {}) =>
      start(process.execPath, [opsBin, ...args], {
        ...options,
        cwd: project.path(options.cwd ?? '.'),
      }),
    ops: (args: string[], options?: StartOptions) => project.start(args, options).done,
    /** The Result of `ops call`, with the exit code as `code`. */
    async call(tool: string, inputs: unknown = {}, options?: StartOptions) {
      const { code, stdout } = await project.ops(['call', tool, JSON.stringify(inputs)], options)
      return { code, ...(JSON.parse(stdout) as Result) }
    },
    audit: () =>
      project
        .read('.ops/.state/audit.jsonl')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line) as AuditRecord),
    /** The Result of `ops run --json`, with the exit code as `code`. */
    async run(id: string, args: string[] = [], options?: StartOptions) {
      const { code, stdout } = await project.ops(['run', id, '--json', ...args], options)
      return { code, ...(JSON.parse(stdout) as Result) }
    },
  }
  project.write(files)
  return project
}

export async function waitFor(condition: () => unknown, timeoutMs = 30_000) {
  const deadline = Date.now() + timeoutMs
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${condition}`)
    await new Promise((resolve) => setTimeout(resolve, 25))
  }
}

/** A zombie has ended: it only waits for a parent that may never collect it. */
export function isAlive(pid: number | string) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid).trim()], {
      encoding: 'utf8',
    }).startsWith('Z')
  } catch {
    return false
  }
}

/** A project after `ops gen`, which an agent's calls need. */
export async function generatedProject(files: Files, options?: ProjectOptions) {
  const project = createProject(files, options)
  const { code, stderr } = await project.ops(['gen'])
  if (code !== 0) throw new Error(stderr)
  return project
}
