// Tells `needs: ['install'], requires: ['eslint']` from `needs: ['build'], requires: ['docker']`.
// A wrong yes only delays the refusal until the action is due, so a script's text is evidence enough.
import { basename, join, posix, resolve } from 'node:path'
import { textIfThere, upwardFrom } from '../../../base/files.js'
import { recordOf } from '../../../base/json.js'
import { readManifest } from '../../../base/manifest.js'
import type { Action } from '../../../catalog/action.js'
import type { Graph } from '../../../catalog/graph.js'
import { installPageOf } from '../../../catalog/known-programs.js'
import type { Machine } from './look-up.js'

const INSTALLS_PACKAGES =
  /node_modules|\b(npm|pnpm|yarn|bun)\b[^\n;&|]*\b(ci|i|install|add)\b|\byarn\s*(--|$|[;&`'"])/m

/** The id of an action of the call that can run before `action`, and may install `command`. */
export function findInstaller(
  machine: Machine,
  call: { graph: Graph; action: Action; ranBefore?: readonly Action[] },
  action: Action,
  command: string,
): string | undefined {
  const { root, config } = machine
  const folders = [
    ...(config.path ?? []),
    ...(command.includes('/') ? [posix.dirname(command)] : []),
  ]
    // Of `.venv/bin`, a command names `.venv`.
    .flatMap((folder) => posix.normalize(folder.replace(/^\$\{.*?\}\//, '')).split('/', 1))
    .filter((name) => !['', '.', '..'].includes(name))
  const isDependency = upwardFrom(resolve(root, action.cwd)).some((folder) => {
    const { dependencies, devDependencies } = readManifest(folder)
    return Object.hasOwn({ ...recordOf(dependencies), ...recordOf(devDependencies) }, command)
  })
  const earlier = [...earlierThan(call.graph, call.action, action), ...(call.ranBefore ?? [])]
  const installer = earlier.find((each) => {
    const text = textOf(root, each)
    const words = text.split(/[^\w.-]+/)
    if (folders.some((folder) => words.includes(folder))) return true
    // "npm ci" brings no docker.
    const isPlausible = !installPageOf(command) || words.includes(basename(command))
    return isPlausible && INSTALLS_PACKAGES.test(text)
  })
  return (installer ?? (isDependency ? earlier[0] : undefined))?.id
}

function earlierThan(graph: Graph, called: Action, action: Action): Action[] {
  const needed = (action.needs ?? []).flatMap((id) => graph.reach(graph.get(id)))
  const own = graph.reach(action)
  // What leads to the action does its own work afterwards, unless it has steps or calls it.
  const waitsForIt = (each: Action): boolean =>
    !each.steps && !each.calls && graph.reach(each).includes(graph.get(action.id))
  const others = graph.reach(called).filter((each) => !own.includes(each) && !waitsForIt(each))
  return [...needed, ...others]
}

function textOf(root: string, { exec, source, cache }: Action): string {
  const body = exec ? [exec].flat().join(' ') : textIfThere(join(root, source))
  return [body, ...(cache?.outputs ?? [])].join('\n')
}
