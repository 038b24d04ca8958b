import type { Config } from '../define/config.js'
import type { Sources } from '../process/protocol.js'
import type { Action } from './action.js'
import type { ScriptFile } from './find-scripts.js'
import type { Problem } from './problem.js'

/** What loading and checking one file gave. */
export interface Script extends ScriptFile {
  /** With errors among `problems`, only what was sound in it. */
  action?: Action
  config?: Config
  problems: Problem[]
  /** The fields that hold a secret's value. It can run, but must not be shown or generated. */
  exposures?: Problem[]
  sources?: Sources
  /** By path: the identity and times that its source files had, with the content that was hashed. */
  stamps?: Record<string, string>
  /** Of its file and all that it imports. It is stored, so that a warm run need not make it. */
  hash?: string
}

/** In the text of a script: it imports a file that may hold some of its definition. */
export const OTHER_IMPORT =
  /\b(from|import|require)[\s(]*['"`](?!(ops-as-code|zx|node:[\w/]+)['"`])/

/** Keeps what was read of scripts for a later process. A value reads back only with the key that wrote it. */
export interface ScriptCache {
  read(name: string, key?: string): unknown
  write(name: string, value: unknown, key?: string): void
  readLines(name: string): string[] | undefined
  writeLines(name: string, values: readonly unknown[]): void
}
