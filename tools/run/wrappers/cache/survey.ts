// The files that a cached run depends on, and those that it makes.
import { dirname, join, relative, resolve } from 'node:path'
import { isFile } from '../../../base/files.js'
import { fixedFolderOf } from '../../../base/globs.js'
import { isInside } from '../../../base/resolve-path.js'
import type { Action } from '../../../catalog/action.js'
import { fixedOutputsOf, globsFor, globsForAnyInputs } from '../../../catalog/cache-globs.js'
import { findFiles } from '../../../catalog/find-files.js'
import { scriptIdOf } from '../../../catalog/inline-steps.js'
import { OPS_FOLDER } from '../../../catalog/paths.js'
import { sourceFilesOf } from '../../../catalog/source-files.js'
import { expand } from '../../../policy/expand.js'
import { fingerprint, type Hashes } from './fingerprint.js'
import { prerequisitesOf } from './prerequisites.js'
import type { Subject } from './subject.js'

const LOCKFILES = [
  ...['package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock'],
  ...['bun.lockb', 'deno.lock', 'uv.lock', 'poetry.lock', 'pdm.lock', 'Pipfile.lock', 'pixi.lock'],
  ...['pylock.toml', 'Cargo.lock', 'go.sum', 'Gemfile.lock', 'composer.lock', 'mix.lock'],
  ...['pubspec.lock', 'Package.resolved', 'gradle.lockfile', 'packages.lock.json', 'flake.lock'],
  ...['.terraform.lock.hcl', 'mise.lock', 'requirements.txt', 'go.work.sum'],
]

export interface Survey {
  files: Hashes
  outputs: Hashes
  /** Whether the action has such globs of its own, and they match nothing. */
  lacksFiles: boolean
  lacksOutputs: boolean
}

export async function survey(subject: Subject): Promise<Survey> {
  const { call, run } = subject
  const { root } = call
  const own = {
    files: globsFor(run.action, 'files', run.inputs),
    outputs: globsFor(run.action, 'outputs', run.inputs),
  }
  const before = prerequisitesOf(subject)
  const reached = call.graph.reach(run.action)
  // Its steps, and what it calls.
  const within = reached.slice(1).filter((action) => !before.includes(action))
  const matching = async (actions: Action[], globs: 'files' | 'outputs'): Promise<string[]> =>
    (
      await Promise.all(actions.map((action) => find(root, globsForAnyInputs(action, globs))))
    ).flat()

  const [ownFiles, ownOutputs] = await Promise.all([find(root, own.files), find(root, own.outputs)])
  const inner = await Promise.all(within.map((action) => find(root, fixedOutputsOf(action))))
  const outputs = new Set([...ownOutputs, ...inner.flat()])
  // What an input selects is not known here, so it counts as read, and is never restored.
  const unsure = within.filter((action) => fixedOutputsOf(action).length === 0)
  const read = new Set([
    ...ownFiles,
    ...(await matching([...before, ...unsure], 'outputs')),
    ...(await matching([...before.filter(({ cache }) => !cache?.outputs), ...within], 'files')),
    ...sourceFilesOf(root, reached),
    ...lockfilesOf(subject, reached, own.files),
  ])
  const files = [...read].filter((file) => !outputs.has(file))
  return {
    files: await fingerprint(root, files, run.signal),
    outputs: await fingerprint(root, [...outputs], run.signal),
    lacksFiles: own.files.length > 0 && ownFiles.length === 0,
    lacksOutputs: own.outputs.length > 0 && ownOutputs.length === 0,
  }
}

export async function globsWithoutMatch(
  root: string,
  globs: readonly string[] = [],
): Promise<string[]> {
  const wanted = globs.filter((glob) => !glob.startsWith('!'))
  const matches = await Promise.all(wanted.map((glob) => find(root, [glob])))
  return wanted.filter((_, index) => matches[index]?.length === 0)
}

async function find(root: string, globs: readonly string[] = []): Promise<string[]> {
  return globs.length > 0 ? findFiles(root, globs) : []
}

/** In the folder of each action and of its `files`, and above, where its tools would look for one. */
function lockfilesOf(
  { call, run }: Subject,
  actions: readonly Action[],
  ownFiles: string[],
): string[] {
  const { root, grants } = call
  const starts = actions.flatMap(({ id, cwd, cache }) => [
    expand(cwd, root, grants.get(scriptIdOf(id))!.env),
    ...(id === run.action.id ? ownFiles : (cache?.files ?? []))
      .filter((glob) => !glob.startsWith('!'))
      .map(fixedFolderOf),
  ])
  const folders = new Set([root, join(root, OPS_FOLDER)])
  for (const start of starts) {
    let folder = resolve(root, start)
    for (; !folders.has(folder) && isInside(root, folder); folder = dirname(folder)) {
      folders.add(folder)
    }
  }
  const paths = [...folders].flatMap((folder) => LOCKFILES.map((name) => join(folder, name)))
  return paths.filter(isFile).map((path) => relative(root, path))
}
