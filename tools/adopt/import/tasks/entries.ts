import { posix } from 'node:path'
import { isRecord, listOf, recordOf } from '../../../base/json.js'
import { actionOfTask } from '../../vscode/task.js'
import { editorVariable } from '../editor-variables.js'
import {
  describeCommand,
  entryOf,
  scalarText,
  Skip,
  textOf,
  type Draft,
  type Entry,
  type Source,
} from '../entry.js'
import { bodyOf, type Body, type Invocation } from '../invocation.js'
import { InputNames } from '../names.js'
import { managerFor } from '../package-scripts.js'
import { parseTemplate, Scope } from '../scope.js'
import { marked, type Template } from '../shell-line.js'
import { taskInput } from './inputs.js'
import { programOf, type Task } from './program.js'
import { readinessOf } from './readiness.js'
import { taskOn } from './settings.js'

interface TasksFile {
  root: string
  top: Task
  /** The folder that VS Code has open, from the root. */
  folder: string
  names: InputNames
  /** By the name that a task would have without its label. */
  labels: Map<string, string>
}

export function taskEntries(root: string, source: Source, top: Task): Entry[] {
  const folder = posix.basename(source.folder) === '.vscode' ? posix.dirname(source.folder) : '.'
  const tasks = listOf(top.tasks).map(recordOf)
  const labelAt = (task: Task, index: number): string =>
    textOf(task.label) ?? textOf(task.taskName) ?? detectedName(task) ?? `task ${index + 1}`
  const labels = new Map(
    tasks.map((task, index) => [detectedName(task) ?? '', labelAt(task, index)]),
  )
  const file = { root, top, folder, names: new InputNames(), labels }
  const toEntry = (task: Task, index: number): Entry =>
    entryOf(labelAt(task, index), () => convert(file, task, labelAt(task, index)))

  const entries = tasks.map(toEntry)
  const listed = new Set(entries.map(({ name }) => name))
  const wanted = new Set(
    entries.flatMap((entry) => ('draft' in entry && entry.draft.dependsOn) || []),
  )
  // VS Code finds package scripts by itself, so a file may depend on one that it does not list.
  const implied = [...wanted].flatMap((label) => {
    const [, script, path] = (!listed.has(label) && /^npm: (.+?)(?: - (.+))?$/.exec(label)) || []
    return script ? { ...toEntry({ type: 'npm', label, script, path }, 0), implied: true } : []
  })
  const ofOneSystem = ['linux', 'osx', 'windows'].flatMap((system) =>
    listOf(recordOf(top[system]).tasks).map((task, index) => ({
      name: labelAt(recordOf(task), index),
      skipped: `It is under "${system}". Move it to the "tasks" at the top of the file.`,
    })),
  )
  return [...entries, ...implied, ...ofOneSystem]
}

function detectedName({ type, script, task, command, tsconfig, path }: Task): string | undefined {
  const what = textOf(script ?? task ?? tsconfig ?? command)
  if (!what || !textOf(type) || type === 'shell' || type === 'process') return what
  const where = textOf(path)?.replace(/\/$/, '')
  return `${textOf(type)}: ${what}${where ? ` - ${where}` : ''}`
}

function convert(file: TasksFile, task: Task, label: string): Draft {
  if (actionOfTask(task)) throw new Skip('It is a task that ops wrote for an action.')
  const dependsOn = listOf(task.dependsOn).map((other) => {
    const name = isRecord(other) ? (detectedName(other) ?? '') : scalarText(other, 'dependsOn')
    return (!/^\w+: /.test(name) && !isRecord(other) ? undefined : file.labels.get(name)) ?? name
  })
  const [linux, mac] = [taskOn('linux', task, file.top), taskOn('osx', task, file.top)]
  const ownVariables = [linux, mac].flatMap(({ options }) =>
    Object.keys(recordOf(recordOf(options).env)),
  )
  const scope = new Scope(file.names, file.folder, ownVariables)
  const [onLinux, onMac] = [linux, mac].map((each) => invocationOf(file, each, scope))

  let body: Body = {}
  if (onLinux && JSON.stringify(onLinux) === JSON.stringify(onMac)) body = bodyOf(scope, onLinux)
  else if (onLinux ?? onMac) body = bodyOf(scope, onLinux, onMac)
  else if (recordOf(task.windows).command) {
    throw new Skip('It has a command only for Windows. Add one for "linux".')
  } else if (dependsOn.length === 0) {
    throw new Skip('It has no command, and depends on no task. Give it one.')
  }

  const isService =
    body.command !== undefined && (task.isBackground ?? file.top.isBackground) === true
  const ready = readinessOf(task.problemMatcher ?? file.top.problemMatcher)
  if (isService && !ready) {
    scope.notes.add(
      'It is a service that counts as ready at once. Say in "ready" what to wait for.',
    )
  }
  if (task.windows) scope.notes.add('Its settings for Windows are left out.')
  if (recordOf(task.runOptions).runOn === 'folderOpen') {
    scope.notes.add('It does not start when the folder is opened.')
  }

  const group = textOf(isRecord(task.group) ? task.group.kind : task.group)
  return {
    definition: {
      name: label,
      description:
        textOf(task.detail) ?? describeCommand(summary(onLinux ? linux : mac, body, dependsOn)),
      category:
        group && group !== 'none' ? group.charAt(0).toUpperCase() + group.slice(1) : 'Tasks',
      panelEntry: task.hide === true ? false : undefined,
      ...body,
      service: isService ? { ready: ready ?? { command: 'true' } } : undefined,
    },
    dependsOn,
    order: task.dependsOrder === 'sequence' ? 'sequence' : 'parallel',
    notes: [...scope.notes],
  }
}

function summary(task: Task, { command }: Body, dependsOn: string[]): string {
  if (command === undefined) {
    return dependsOn.join(task.dependsOrder === 'sequence' ? ', then ' : ', ')
  }
  if (Array.isArray(command)) return command.join(' ')
  const words = [task.command ?? detectedName(task), ...listOf(task.args)]
  return words.flatMap((word) => listOf(isRecord(word) ? word.value : word)).join(' ')
}

function invocationOf(file: TasksFile, task: Task, scope: Scope): Invocation | undefined {
  const parse = (text: string): Template =>
    parseTemplate(text, (name) =>
      name.startsWith('input:')
        ? [taskInput(name.slice('input:'.length), file.top.inputs, scope)]
        : editorVariable(name, scope),
    )
  const isNpm = task.type === 'npm'
  const path = isNpm ? scalarText(task.path ?? '', 'path') : ''
  const manager = isNpm ? managerFor(file.root, posix.join(file.folder, path, '.')) : ''
  const program = programOf(task, manager, parse)
  if (!program) return undefined
  if ('words' in program && /\.(exe|cmd|bat)$/i.test(marked(program.words[0] ?? []))) {
    scope.notes.add('It starts a Windows program, which only WSL can do.')
  }
  const { cwd, env } = recordOf(task.options)
  return {
    program,
    cwd: parse(scalarText(cwd ?? path, 'cwd')),
    env: Object.entries(recordOf(env)).map(([name, value]) => [
      name,
      parse(scalarText(value ?? '', 'env')),
    ]),
  }
}
