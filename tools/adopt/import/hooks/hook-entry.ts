// The jobs of one git hook become the steps of one workflow.
import { messageOf } from '../../../base/errors.js'
import { hashOf } from '../../../base/hash.js'
import { withoutUndefined } from '../../../base/json.js'
import type { Definition } from '../../../catalog/action.js'
import { Skip, type Entry, type Fields, type Jobs, type Part } from '../entry.js'
import { refuseCallOfOps } from '../invocation.js'
import { idFromLabel, withSuffix } from '../names.js'
import { secretsNamedIn } from '../scope.js'

export interface HookStep {
  command: string
  cwd?: string
  env?: Record<string, string>
  /** Of the staged files that it gets as `"$@"`. */
  globs?: string[]
  fix?: boolean
  needs?: string[]
  always?: boolean
  continueOnError?: boolean
}

export class HookEntry {
  readonly notes = new Set<string>()
  private readonly steps = new Map<string, Fields>()
  private readonly parts: Part[] = []
  private readonly jobs: Jobs['each'] = []
  private readonly secrets = new Set<string>()

  /** Gives the name of the step, which `label` is the start of. */
  addStep(label: string, step: HookStep): string {
    const { command, cwd, env, globs, fix, needs = [], always, continueOnError } = step
    refuseCallOfOps(command)
    for (const secret of secretsNamedIn(command)) this.secrets.add(secret)
    const wanted = idFromLabel(label)
    let name = wanted
    for (let count = 2; this.steps.has(name); count++) name = withSuffix(wanted, count)
    const fields = {
      needs: needs.length > 0 ? needs : undefined,
      always: (always && needs.length > 0) || undefined,
      continueOnError: continueOnError || undefined,
      staged: globs && { files: globs.length === 1 ? globs[0] : globs },
      fix: fix || undefined,
      cwd: cwd === '.' ? undefined : cwd,
      env: env && Object.keys(env).length > 0 ? env : undefined,
      command,
    }
    this.steps.set(name, withoutUndefined(fields))
    return name
  }

  /** Lists a job in the report. If `convert` skips it, the others go on. */
  addPart<Value>(name: string, convert: () => Value): Value | undefined {
    const count = this.steps.size
    try {
      const value = convert()
      const own = [...this.steps.values()].slice(count)
      const bodies = own.map((step) => ({ ...step, needs: undefined, always: undefined }))
      this.jobs.push([name, checksumOf(bodies)])
      this.parts.push({ name })
      return value
    } catch (error) {
      if (!(error instanceof Skip)) throw error
      for (const step of [...this.steps.keys()].slice(count)) this.steps.delete(step)
      this.parts.push({ name, skipped: messageOf(error) })
      return undefined
    }
  }

  toEntries(name: string, idFrom: string, definition: Definition): Entry[] {
    const { parts } = this
    if (this.steps.size === 0) {
      return parts.flatMap(({ name: each, skipped }) => (skipped ? { name: each, skipped } : []))
    }
    const secrets = this.secrets.size > 0 ? [...this.secrets] : undefined
    const steps = Object.fromEntries(this.steps)
    const draft = {
      definition: { category: 'Git hooks', ...definition, secrets },
      steps,
      // A workflow that calls the old tool follows its config by itself, for as long as it exists.
      ...(definition.requires
        ? { signature: '' }
        : { jobs: { each: this.jobs, all: checksumOf(steps) } }),
      notes: [...this.notes],
    }
    return [{ name, idFrom, parts, draft }]
  }
}

function checksumOf(value: unknown): string {
  return hashOf(JSON.stringify(value)).slice(0, 6)
}

/** The program of a command and its subcommand, which make a short name for a step. */
export function labelOfCommand(command: string): string {
  const words = command.split(/\s+/).map((word) => word.replace(/^.*\//, ''))
  const launches = /^(npx|bunx|npm|pnpm|yarn|bun|uv|poetry|bundle|run|exec|dlx|-.*|\w+=.*|)$/
  const start = words.findIndex((word) => !launches.test(word))
  const [program = 'step', next = ''] = words.slice(Math.max(0, start))
  return /^[a-z][\w:-]*$/.test(next) ? `${program} ${next}` : program
}

/** So that a folder's name matches only itself. */
export function literalGlob(path: string): string {
  return path.replace(/[*?{}()[\]!|+@\\]/g, '\\$&')
}
