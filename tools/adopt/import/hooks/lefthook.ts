import { join } from 'node:path'
import { globSync } from 'tinyglobby'
import { isRecord, listOf, recordOf } from '../../../base/json.js'
import { isInside } from '../../../base/resolve-path.js'
import { GIT_HOOKS } from '../../../define/git-hook.js'
import { textOf, unreadable, type Entry, type Fields, type Source } from '../entry.js'
import { readSource } from '../source-file.js'
import { HookEntry } from './hook-entry.js'
import { addJobs } from './lefthook-jobs.js'
import { readHookConfig } from './read-config.js'

/** In the order in which lefthook looks for them. */
export const LEFTHOOK_FILES = ['yml', 'yaml', 'json', 'jsonc', 'toml'].flatMap((extension) =>
  ['lefthook', '.lefthook', '.config/lefthook'].map((name) => `${name}.${extension}`),
)

/** git fires these so often that ops does not take them. */
const OTHER_GIT_HOOKS =
  /^(reference-transaction|post-index-change|fsmonitor-watchman|push-to-checkout|(pre|post|proc)-receive|(post-)?update|p4-.*)$/

export function lefthookEntries({ path, document }: Source, root: string): Entry[] {
  if (document !== null && !isRecord(document)) {
    throw unreadable(path, 'is no map of hooks. Correct that.')
  }
  const config = withExtended(root, recordOf(document), new Set([join(root, path)]))
  const remotes = listOf(config.remotes).map((remote) => ({
    name: textOf(recordOf(remote).git_url) ?? 'remotes',
    skipped:
      'An import fetches nothing. Copy that config into the repository, and name it in "extends".',
  }))
  const hooks = Object.entries(config).flatMap(([name, value]) => {
    const fields = recordOf(value)
    return (fields.jobs ?? fields.commands ?? fields.scripts)
      ? hookEntries(name, fields, config)
      : []
  })
  return [...hooks, ...remotes]
}

function hookEntries(name: string, fields: Fields, config: Fields): Entry[] {
  if (OTHER_GIT_HOOKS.test(name)) {
    return [{ name, skipped: 'ops has no such hook. Leave it to lefthook.' }]
  }
  const entry = new HookEntry()
  let needs: string[] = []
  for (const each of listOf(fields.setup)) {
    const command = textOf(recordOf(each).run)
    if (!command) continue
    // lefthook only warns when one of these fails.
    const step = { command, needs, continueOnError: true }
    needs = entry.addPart(command, () => [entry.addStep('setup', step)]) ?? needs
  }
  addJobs({ name, entry, config }, [fields], fields, { needs, always: false })

  const gitHook = GIT_HOOKS.find((each) => each === name)
  if (gitHook) {
    entry.notes.add('To hand the hook over, run: lefthook uninstall && ops hooks install')
  }
  return entry.toEntries(name, `lefthook ${name}`, {
    name: `lefthook: ${name}`,
    description: `Run the jobs of ${name}. Returns the result of each.`,
    on: gitHook && { gitHook },
  })
}

/** What `extends` names wins over the file that names it. */
function withExtended(root: string, config: Fields, seen: Set<string>): Fields {
  const patterns = listOf(config.extends).flatMap((each) => textOf(each) ?? [])
  const files = patterns.flatMap((pattern) =>
    globSync(pattern, { cwd: root, absolute: true, dot: true }).sort(),
  )
  return files.reduce((whole, file) => {
    if (seen.has(file) || !isInside(root, file)) return whole
    seen.add(file)
    const { document } = readSource(root, file, readHookConfig)
    return recordOf(merged(whole, withExtended(root, recordOf(document), seen)))
  }, config)
}

/** Maps merge by key, and lists of jobs by name. */
function merged(base: unknown, over: unknown, key = ''): unknown {
  if (key === 'jobs' && Array.isArray(base) && Array.isArray(over)) {
    const twinIn = (jobs: unknown[], job: unknown): unknown =>
      jobs.find((each) => recordOf(each).name && recordOf(each).name === recordOf(job).name)
    const added = listOf(over).filter((job) => !twinIn(base, job))
    return [...base.map((job) => merged(job, twinIn(over, job))), ...added]
  }
  if (!isRecord(base) || !isRecord(over)) return over ?? base
  const keys = new Set([...Object.keys(base), ...Object.keys(over)])
  return Object.fromEntries([...keys].map((each) => [each, merged(base[each], over[each], each)]))
}
