// What a task inherits from the top of its file, and overrides for one system.
import { listOf, recordOf } from '../../../base/json.js'
import type { Task } from './program.js'

export function taskOn(system: 'linux' | 'osx', task: Task, file: Task): Task {
  const own = override(task, task[system])
  const shared = override(file, file[system])
  const { options } = override(shared, own)
  const type = own.type ?? shared.type
  if (own.command !== undefined || own.dependsOn !== undefined || shared.command === undefined) {
    return { ...own, type, options }
  }
  const isExtension = own.type !== undefined && own.type !== 'shell' && own.type !== 'process'
  if (isExtension) return { ...own, options }
  const args = [...listOf(shared.args), ...listOf(own.args)]
  return { ...own, type, options, command: shared.command, args }
}

function override(base: Task, value: unknown): Task {
  const over = recordOf(value)
  const [lower, upper] = [recordOf(base.options), recordOf(over.options)]
  const merged = (field: string): Task => ({ ...recordOf(lower[field]), ...recordOf(upper[field]) })
  const options = { ...lower, ...upper, env: merged('env'), shell: merged('shell') }
  return { ...base, ...over, options }
}
