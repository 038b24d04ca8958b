import type { ProcessOutput, Shell } from 'zx/core'
import type { RunAction } from './actions.js'
import type { HookContext } from './git-hook.js'
import type { GitHub } from './github.js'
import type { Flatten } from './json-schema.js'

export interface Progress {
  message?: string
  current?: number
  total?: number
}

/** A question that is made while a run goes on. */
export interface Confirmation {
  question?: string
  /** What will happen, such as a plan. It is masked, and shown whole. A zx result gives its stdout. */
  details?: string | ProcessOutput
}

type OptionalName<Secret> = Secret extends `${infer Name}?`
  ? Name
  : Secret extends `${infer Family}*`
    ? `${Family}${string}`
    : never

export type InferSecrets<Secret> = Flatten<
  Record<Exclude<Secret & string, `${string}${'?' | '*'}`>, string> &
    Partial<Record<OptionalName<Secret>, string>>
>

/** What `run` receives. */
export interface Context<Inputs, Secrets = Record<string, string>> {
  inputs: Inputs
  /** The values of the declared secrets. Commands get them as variables. */
  secrets: Secrets
  /** Runs an action named in `calls`, as the same caller. Gives its `data`, or throws. */
  runAction: RunAction
  /**
   * Asks a person now. Anything but a yes throws, and ends the run even if that is caught. Needs
   * `confirm: { inRun: true }`.
   */
  confirm: (confirmation?: Confirmation) => Promise<void>
  /** A client for this repository. Needs `GITHUB_TOKEN` among `secrets`. */
  github: () => GitHub
  /** zx's `$`. A value put into it arrives as literal text, even inside quotes. */
  $: Shell
  /** Writes a line to the run's log, on stderr. Takes what `console.log` takes. */
  log: (...values: unknown[]) => void
  /** Says how far the run is: `progress('Uploading')` or `progress({ current: 2, total: 5 })`. */
  progress: (update: string | Progress) => void
  /** Aborts on a timeout or a cancel. `run` then has a few seconds to tidy up. */
  signal: AbortSignal
  /** The absolute path of the repository. */
  root: string
  /** What git gave the hook, if one started this run. */
  hook?: HookContext
}
