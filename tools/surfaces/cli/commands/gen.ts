import { addSdistRules } from '../../../adopt/sdist.js'
import { isTool } from '../../../catalog/action.js'
import { describeProblems } from '../../../catalog/diagnostics.js'
import { loadCatalog, type LoadedCatalog } from '../../../catalog/load-catalog.js'
import { isError } from '../../../catalog/problem.js'
import type { ScriptStore } from '../../../catalog/script-store.js'
import { Failure } from '../../../define/failure.js'
import { EXIT_CODES } from '../../../define/result.js'
import { WORKFLOWS_FOLDER } from '../../../generate/emitters/github-workflows.js'
import { planChanges, type Change } from '../../../generate/plan.js'
import { applyChanges } from '../../../generate/write.js'
import { enterpriseHost } from '../../../github/repository.js'
import { git } from '../../../process/git.js'
import { openStore } from '../open-store.js'
import { complain, count, print } from '../output.js'

const DONE = { create: 'created', update: 'updated', remove: 'removed' }
const STALE = { create: 'is missing', update: 'is stale', remove: 'belongs to no script' }

export async function gen({ check, watch }: { check?: boolean; watch?: boolean }): Promise<number> {
  const store = openStore()
  if (watch) return genOnEachChange(store)
  return generate(store.root, await loadCatalog(store), check ?? false)
}

export async function generate(
  root: string,
  catalog: LoadedCatalog,
  checkOnly: boolean,
): Promise<number> {
  for (const line of await describeProblems(root, catalog.problems)) complain(line)
  if (catalog.problems.some(isError)) {
    complain('Nothing was written. Correct the above, then try again.')
    return EXIT_CODES.INVALID_DEFINITION
  }

  const changes = planChanges(root, catalog)
  if (checkOnly && changes.length > 0) {
    for (const { path, kind } of changes) complain(`${path} ${STALE[kind]}`)
    complain('Run ".ops/ops gen", and commit what it writes.')
    return EXIT_CODES.FAILED
  }
  applyChanges(root, changes)
  for (const { path, kind } of changes) print(`${DONE[kind]} ${path}`)
  if (!checkOnly) for (const path of addSdistRules(root)) print(`updated ${path}`)
  if (changes.some(({ path, kind }) => kind === 'create' && path.startsWith(WORKFLOWS_FOLDER))) {
    await warnIfBelowTop(root)
  }
  if (catalog.config.github?.enterpriseServer === undefined) warnIfEnterpriseServer(root, changes)
  const tools = catalog.actions.filter(isTool)
  print(
    `Up to date: ${count(catalog.actions.length, 'action')}, ${count(tools.length, 'agent tool')}.`,
  )
  return 0
}

async function warnIfBelowTop(root: string): Promise<void> {
  const prefix = (await git(['rev-parse', '--show-prefix'], { cwd: root }).catch(() => '')).trim()
  if (!prefix) return
  complain(
    `warning: GitHub will not run what is in ${prefix}${WORKFLOWS_FOLDER}. Move .ops/ to the top of the repository.`,
  )
}

/** Workflows must be the same on every machine, so the remote cannot decide what they hold. */
function warnIfEnterpriseServer(root: string, changes: readonly Change[]): void {
  if (!changes.some(({ path, kind }) => kind !== 'remove' && path.startsWith(WORKFLOWS_FOLDER))) {
    return
  }
  const host = enterpriseHost(root, process.env)
  if (!host) return
  complain(
    `warning: origin is on ${host}. GitHub Enterprise Server refuses parts of these workflows. ` +
      'In the config, set github: { enterpriseServer: true } if it is one, or else false.',
  )
}

async function genOnEachChange(store: ScriptStore): Promise<number> {
  const { watchCatalog } = await import('../../../api/watch-catalog.js')
  await watchCatalog(store, async (loading) => {
    try {
      await generate(store.root, await loading, false)
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      complain(error.message)
    }
    print('Watching for changes. Ctrl-C stops.')
  })
  for (const signal of ['SIGINT', 'SIGTERM']) {
    process.on(signal, () => process.exit(EXIT_CODES.CANCELLED))
  }
  return 0
}
