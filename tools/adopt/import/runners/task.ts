// What make, just, Task and mise have in common: a task becomes an action that calls its tool.
import { posix } from 'node:path'
import { idFromTyped } from '../../../catalog/names.js'
import { describeCommand, entryOf, Skip, unreadable } from '../entry.js'
import type { Draft, Entry, Source } from '../entry.js'
import { refuseCallOfOps } from '../invocation.js'
import { idFromLabel } from '../names.js'
import { secretsNamedIn } from '../scope.js'
import { signatureOf, withParameters, type Call, type Parameter } from './parameters.js'

export interface Task {
  /** As its tool lists it. */
  name: string
  /** It gets no action, but what it asks and needs counts for the tasks that use it. */
  isPrivate?: boolean
  /** Why it gets no action. */
  skipped?: string
  description?: string
  group?: string
  aliases?: string[]
  /** What the tool asks before it runs the task. */
  prompts?: string[]
  /** Its commands and settings, in which a variable is written as the shell would. */
  text: string
  /** The names of the tasks that it runs. */
  uses: string[]
  /** A file that it alone runs, from the root. */
  file?: string
  notes?: string[]
}

export interface Runner<Own extends Task> {
  program: string
  /** For a task that has no group. */
  category: string
  /** The files that define the tasks, from the root. */
  files: string[]
  /** Settings that hold for each task, written like a task's `text`. */
  sharedText?: string
  /** `reached` starts with the task itself. May throw Skip. */
  parametersOf?: (task: Own, reached: Own[]) => Parameter[]
  /** `isApproved` says that ops has asked, so the tool must not ask again. */
  callOf: (task: Own, isApproved: boolean) => Call
  /** Where the tool runs, if not beside the file. */
  folder?: string
}

/** An action can only call a tool on a file that every checkout has. */
export function requireInside({ path, isOutside }: Source): void {
  if (isOutside) throw unreadable(path, 'is outside the repository. Move it in.')
}

export function taskEntries<Own extends Task>(
  source: Source,
  runner: Runner<Own>,
  tasks: Own[],
): Entry[] {
  const folder = runner.folder ?? source.folder
  const prefix = folder === '.' ? '' : `${posix.basename(folder)}: `
  const byName = new Map(
    tasks.flatMap((task) => (task.aliases ?? []).map((alias) => [alias, task] as const)),
  )
  for (const task of tasks) byName.set(task.name, task)
  const secretsOf = new Map(tasks.map((task) => [task, secretsNamedIn(task.text)]))
  const sharedSecrets = secretsNamedIn(runner.sharedText ?? '')
  // A command may start the tool again, which then asks its own questions but needs the secrets.
  const nestedCall = new RegExp(`\\b${runner.program} [^\\n;&|]*`, 'g')
  const calledBy = ({ text }: Own): string[] => text.match(nestedCall)?.join(' ').split(/\s+/) ?? []

  const convert = (task: Own): Draft => {
    const { name, aliases = [] } = task
    if (task.skipped) throw new Skip(task.skipped)
    if (name.startsWith('-')) {
      throw new Skip(`${runner.program} reads its name as a flag. Rename it.`)
    }
    refuseCallOfOps(task.text)
    const reached = reachedFrom(task, byName, ({ uses }) => uses)
    const prompts = [...new Set(reached.flatMap((each) => each.prompts ?? []))]
    const started = reachedFrom(task, byName, (each) => [...each.uses, ...calledBy(each)])
    const secrets = [...sharedSecrets, ...started.flatMap((each) => secretsOf.get(each) ?? [])]
    const parameters = runner.parametersOf?.(task, reached) ?? []
    const call = runner.callOf(task, prompts.length > 0)
    const { inputs, command, notes } = withParameters(call, parameters)
    const files = [...runner.files, ...reached.flatMap(({ file }) => file ?? [])]
    return {
      definition: {
        name: prefix + name,
        description: task.description ?? describeCommand(call.words.join(' ')),
        category: task.group ?? (prefix ? posix.basename(folder) : runner.category),
        aliases: aliases.length > 0 && !prefix ? aliases.map(idFromTyped) : undefined,
        confirm: prompts.length > 0 ? prompts.map(withoutTemplates).join(' ') : undefined,
        requires: [runner.program],
        sources: [...new Set(files)].map(asGlob),
        cwd: prefix ? folder : undefined,
        secrets: secrets.length > 0 ? [...new Set(secrets)] : undefined,
        stdin: true,
        inputs,
        command,
      },
      signature: [...signatureOf(parameters), ...(prompts.length > 0 ? ['(asks first)'] : [])].join(
        ' ',
      ),
      otherId: idFromLabel(`${runner.program} ${prefix}${name}`),
      notes: [...(task.notes ?? []), ...notes],
    }
  }
  return tasks
    .filter(({ isPrivate }) => !isPrivate)
    .map((task) => entryOf(task.name, () => convert(task), prefix + task.name))
}

/** Only the tool can fill one in, so `{{.VERSION}}` is shown as `<VERSION>`. */
function withoutTemplates(prompt: string): string {
  return prompt.replace(/\{\{-?\s*(?:usage)?\.?([^{}]*?)\s*-?\}\}/g, '<$1>')
}

function reachedFrom<Own extends Task>(
  start: Own,
  byName: Map<string, Own>,
  next: (task: Own) => string[],
): Own[] {
  const reached = new Set([start])
  for (const task of reached) {
    for (const name of next(task)) reached.add(byName.get(name) ?? start)
  }
  return [...reached]
}

export function asGlob(path: string): string {
  return path.replace(/[*?{}]|^!/g, '\\$&')
}
