import { spawn, spawnSync } from 'node:child_process'
import { Failure } from '../define/failure.js'
import type { Environment } from './tree.js'

export interface GitOptions {
  cwd: string
  env?: Environment
  input?: string
  confine?: (argv: string[]) => string[]
}

/** Gives what git printed. It runs in a group of its own, so that Ctrl-C cannot stop it halfway. */
export function git(args: string[], { cwd, env, input, confine }: GitOptions): Promise<string> {
  const argv = ['git', ...args]
  const [program = '', ...words] = confine?.(argv) ?? argv
  const child = spawn(program, words, {
    cwd,
    env,
    detached: true,
    stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
  })
  const printed = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (text: string) => (printed[name] += text))
  }
  child.stdin?.on('error', () => {}).end(input)
  return new Promise((resolve, reject) => {
    child.on('error', () => reject(gitIsMissing()))
    child.on('close', (code) => {
      if (code === 0) resolve(printed.stdout)
      else reject(gitFailed(args, cwd, printed.stderr))
    })
  })
}

/** The line that git prints, or undefined if git fails or is not installed. */
export function askGit(cwd: string, args: string[], env?: Environment): string | undefined {
  const { status, stdout } = spawnSync('git', args, { cwd, env, encoding: 'utf8' })
  return status === 0 ? stdout.trim() : undefined
}

export function gitIsMissing(): Failure {
  return new Failure('UNAVAILABLE', 'git could not start. Install it, or add its folder to PATH.')
}

export function gitFailed(args: string[], cwd: string, stderr: string): Failure {
  return new Failure('UNAVAILABLE', `"git ${args.join(' ')}" failed in ${cwd}: ${stderr.trim()}`)
}
