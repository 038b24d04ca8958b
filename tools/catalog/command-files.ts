// The files that an action's commands run, known from plain data: no script is loaded.
import { realpathSync } from 'node:fs'
import { relative, resolve } from 'node:path'
import { matcherOf } from '../base/globs.js'
import { isInside } from '../base/resolve-path.js'
import type { Config } from '../define/config.js'
import { programsIn } from '../process/bash/programs.js'
import { askGit } from '../process/git.js'
import type { Action } from './action.js'
import { secretCommandsOf } from './environments.js'
import { sourceFilesOf } from './source-files.js'

/**
 * Sorted, and relative to the root: what the `sources` of these actions match, and each file that a
 * command of theirs starts, unless git ignores it. Those of `formerFiles` that would count if they
 * were there are among them, so that a removal shows.
 */
export function commandFilesOf(
  root: string,
  actions: readonly Action[],
  config: Config = {},
  formerFiles: readonly string[] = [],
): string[] {
  const started = actions.flatMap((action) => startedBy(root, action, config))
  const declared = actions.flatMap(({ sources }) =>
    sources ? formerFiles.filter(matcherOf(sources)) : [],
  )
  const files = [
    ...sourceFilesOf(root, actions),
    ...declared,
    ...knownToGit(root, started),
    ...formerFiles.filter((file) => started.includes(file)),
  ]
  return [...new Set(files)].sort()
}

/** Where each program and script of an action's commands may be. Most of these paths lead nowhere. */
export function startedBy(root: string, action: Action, config: Config): string[] {
  const { path = [] } = config
  const fromRoot = (text: string): string => text.replaceAll('${workspaceFolder}', root)
  const { exec, service, steps = {}, cwd: ownCwd } = action
  const commands = [
    { command: exec, cwd: ownCwd },
    { command: service?.ready.command, cwd: ownCwd },
    ...Object.values(steps).map(({ command, cwd = ownCwd }) => ({ command, cwd })),
  ]
  const searched = path.map((folder) => resolve(root, fromRoot(folder)))
  const paths = commands.flatMap(({ command, cwd }) =>
    command ? programsIn(command, resolve(root, fromRoot(cwd)), searched) : [],
  )
  const all = [...paths, ...startedBySources(root, [action], config)]
  return [...new Set(all.flatMap(withRealPath))].map((file) => relative(root, file))
}

/** Those paths below the root that `secretSources` may start. They run with all of the caller's credentials. */
export function fetchingFilesOf(
  root: string,
  actions: readonly Action[],
  config: Config,
): string[] {
  return startedBySources(root, actions, config)
    .filter((path) => isInside(root, path))
    .map((path) => relative(root, path))
}

/** As `startedBy`, for the `secretSources` of these actions' secrets, as absolute paths. */
function startedBySources(root: string, actions: readonly Action[], config: Config): string[] {
  const commands = new Set(actions.flatMap((action) => secretCommandsOf(action, config)))
  const fromRoot = (text: string): string => text.replaceAll('${workspaceFolder}', '.')
  return [...commands].flatMap((command) =>
    programsIn(typeof command === 'string' ? command : command.map(fromRoot), root, []),
  )
}

/** Git names the file behind a link, and not the way to it. */
export function withRealPath(path: string): string[] {
  try {
    return [path, realpathSync.native(path)]
  } catch {
    return [path]
  }
}

/** Tracked now or in HEAD, or about to be added. */
function knownToGit(root: string, files: readonly string[]): string[] {
  const top = files.length > 0 ? askGit(root, ['rev-parse', '--show-toplevel']) : undefined
  if (!top) return []
  // One path outside the repository would fail the whole command.
  const inside = files.filter((file) => file !== '' && isInside(top, resolve(root, file)))
  const listed = [['--cached', '--others', '--exclude-standard'], ['--with-tree=HEAD']].flatMap(
    (options) =>
      askGit(root, ['--literal-pathspecs', 'ls-files', '-z', ...options, '--', ...inside])?.split(
        '\0',
      ) ?? [],
  )
  return inside.filter((file) => listed.includes(file))
}
