import type { Caller } from './caller.js'
import { mark } from './mark.js'

export interface RedactConfig {
  /** Regular expressions, as text. What one matches within a line is masked. */
  patterns?: readonly string[]
  /** Also mask private IPv4 and IPv6 addresses. */
  privateAddresses?: boolean
  /** Also mask phone and identity numbers. */
  personalNumbers?: boolean
}

/** A smaller set of tools for one kind of work. */
export interface Toolset {
  description: string
  /** How to go about that work, as Markdown. */
  instructions?: string
  actions: readonly string[]
}

type NotifyOn = 'success' | 'failure' | 'always' | 'refused' | 'request'

export interface Notification {
  /** The variable that holds the webhook's URL. */
  urlSecret: string
  /** Defaults to `json`. */
  format?: 'slack' | 'feishu' | 'json'
  /** Defaults to `always`, which is success and failure. */
  on?: NotifyOn | readonly NotifyOn[]
  /** Only these ids. */
  actions?: readonly string[]
  /** Also name the user, inputs, environment, commit and approver. `json` gets the audit record. */
  details?: boolean
}

/** By the name of a secret: the command that prints its value. A string is a line for bash. */
export type SecretSources = Readonly<Record<string, string | readonly string[]>>

/** What holds for a run that has chosen it, and for all that the run starts. */
export interface EnvironmentConfig {
  /** Variables. They win over those of the shell and of every dotenv file. */
  env?: Readonly<Record<string, string>>
  /** Dotenv files. They win over the shell's variables and over other dotenv files. */
  envFile?: string | readonly string[]
  /** They win over a variable that is set. */
  secretSources?: SecretSources
  /** A person must approve each run in it. A text is the question. */
  confirm?: boolean | string
  /** Who may choose it. Defaults to every caller. */
  callers?: readonly Caller[]
}

/** Settings for every action. Paths are relative to the repository root. */
export interface Config {
  /** Folders or packages of shared actions. A later one, and this repository last, wins by id. */
  extends?: string | readonly string[]
  /** Extra folders at the front of `PATH`. */
  path?: readonly string[]
  /** Dotenv files. */
  envFile?: string | readonly string[]
  /** Secret-looking variables that every action gets: names, or families such as `AWS_*`. */
  passEnv?: readonly string[]
  /** For a declared secret that is not set. */
  secretSources?: SecretSources
  /** What an input of the type `environment` chooses from, by name. */
  environments?: Readonly<Record<string, EnvironmentConfig>>
  /** The `stdin` of each action that does not set its own. */
  stdin?: boolean
  /** The actions that a newcomer runs first, in order. They open `.ops/README.md`. */
  startHere?: readonly string[]
  /** The Markdown file that gets the table of actions, or false for none. Defaults to `README.md`. */
  readme?: string | false
  redact?: RedactConfig
  notify?: readonly Notification[]
  /** With `enterpriseServer`, workflows leave out what GitHub Enterprise Server lacks. */
  github?: { enterpriseServer?: boolean }
  toolsets?: Readonly<Record<string, Toolset>>
  agent?: {
    /** How many calls one conversation may make. */
    maxCalls?: number
    /** How many of them may run at once. */
    maxParallel?: number
    /** In a coding agent's shell, `ops run` is the caller `agent`, and runs only agent tools. */
    gateShells?: boolean
  }
}

/** Make it the default export of `.ops/ops.config.ts`. */
export function defineConfig(config: Config): Config {
  return mark(config, 'config')
}
