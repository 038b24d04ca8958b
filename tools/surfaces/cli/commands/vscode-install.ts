import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { installTasks } from '../../../adopt/vscode/install.js'
import { TASKS_FILE } from '../../../adopt/vscode/task.js'
import { definitionFailure } from '../../../catalog/diagnostics.js'
import { loadCatalog } from '../../../catalog/load-catalog.js'
import { LAUNCHER } from '../../../catalog/paths.js'
import { isError } from '../../../catalog/problem.js'
import { Failure } from '../../../define/failure.js'
import { openStore } from '../open-store.js'
import { complain, count, print } from '../output.js'

export async function vscodeInstall(): Promise<number> {
  const store = openStore()
  if (!existsSync(join(store.root, LAUNCHER))) {
    const message = `The tasks need ${LAUNCHER}, which does not exist yet. Run "ops gen" first.`
    throw new Failure('INVALID_DEFINITION', message)
  }
  const { actions, problems } = await loadCatalog(store)
  // A broken script is not among the actions, and its task would be removed.
  if (problems.some(isError)) throw await definitionFailure(store.root, problems.filter(isError))

  const { blocked, ...changes } = installTasks(store.root, actions)
  const done = Object.entries(changes)
    .filter(([, labels]) => labels.length > 0)
    .map(([verb, labels]) => `${verb} ${count(labels.length, 'task')}`)
  print(done.length > 0 ? `${TASKS_FILE}: ${done.join(', ')}.` : `${TASKS_FILE} is up to date.`)
  if (changes.added.length > 0) print('In VS Code, choose "Tasks: Run Task" and type "ops:".')
  for (const label of blocked) {
    complain(`Warning: a task of yours is labelled "${label}". Rename it to get the one of ops.`)
  }
  return 0
}
