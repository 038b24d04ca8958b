import { join, posix } from 'node:path'
import { listOf, recordOf } from '../../../base/json.js'
import { looksSecret } from '../../../policy/secrets.js'
import { textOf, type Entry, type Source } from '../entry.js'
import { escapedForPattern, type Parameter } from './parameters.js'
import { requireInside, taskEntries, type Task } from './task.js'
import { findTaskfile, Taskfiles, type TaskfileTask } from './taskfile-includes.js'

type Own = Task & TaskfileTask & { calls: { name: string; vars: string[] }[] }

export function taskfileEntries(source: Source, root: string): Entry[] {
  requireInside(source)
  const fileName = posix.basename(source.path)
  const isUsual = findTaskfile(join(root, source.folder)).includes(fileName)
  const taskfiles = new Taskfiles(root, source)
  const tasks = taskfiles.tasks.map(taskOf)
  const entries = taskEntries(
    source,
    {
      program: 'task',
      category: 'Tasks',
      files: [...taskfiles.files],
      sharedText: asShellText(taskfiles.settings),
      parametersOf: (task, reached) => [
        ...wildcardsOf(task, tasks),
        ...requiredBy(reached, taskfiles),
        ...extraOf([taskfiles.settings, ...reached.map(({ fields }) => fields)]),
      ],
      callOf: ({ name }, isApproved) => ({
        words: [
          'task',
          ...(isUsual ? [] : ['--taskfile', fileName]),
          ...(isApproved ? ['--yes'] : []),
          name,
        ],
        beforeWords: '--',
      }),
    },
    tasks,
  )
  return [...entries, ...[...taskfiles.unread].map(([name, skipped]) => ({ name, skipped }))]
}

function taskOf(task: TaskfileTask): Own {
  const { name, fields, qualify } = task
  const { desc, summary, prompt, ...code } = fields
  const steps = [
    ...listOf(fields.deps).map((each) => (typeof each === 'string' ? { task: each } : each)),
    ...[...listOf(fields.cmds), fields.cmd].flatMap((each) => [each, recordOf(each).defer]),
  ]
  const calls = steps.map(recordOf).flatMap((step) => {
    const called = textOf(step.task)
    return called ? [{ name: qualify(called), vars: Object.keys(recordOf(step.vars)) }] : []
  })
  const secrets = requiredOf(task).filter(({ label }) => looksSecret(label))
  return {
    ...task,
    calls,
    skipped: name.includes('=') ? 'Task reads its name as a variable. Rename it.' : undefined,
    description: textOf(desc)?.trim() ?? textOf(summary)?.trim().split('\n')[0] ?? task.comment,
    aliases: listOf(fields.aliases)
      .flatMap((alias) => textOf(alias) ?? [])
      .map(qualify)
      .filter((alias) => !alias.includes('*')),
    prompts: listOf(prompt).flatMap((each) => textOf(each)?.trim() ?? []),
    text: [asShellText(code), ...secrets.map(({ label }) => `$${label}`)].join('\n'),
    uses: calls.map((call) => call.name),
    notes: secrets.map(({ label }) => `${label} is a secret, so it is read from that variable.`),
  }
}

function asShellText(value: unknown): string {
  if (typeof value === 'object' && value !== null) {
    return Object.values(value).map(asShellText).join('\n')
  }
  if (typeof value !== 'string') return ''
  return value.replace(/\{\{.*?\}\}/g, (template) => template.replace(/\.(?=[A-Z_])|\benv "/g, '$'))
}

/** A value must not spell another task's name, which Task would run in this one's place. */
function wildcardsOf({ name }: Own, all: Own[]): Parameter[] {
  const parts = name.split('*')
  if (parts.length === 1) return []
  const shape = new RegExp(`^${parts.map(escapedForPattern).join('(.*)')}$`)
  const rivals = all
    .flatMap((each) => [each.name, ...(each.aliases ?? [])])
    .filter((each) => !each.includes('*'))
  return parts.slice(1).map((_, index) => {
    const taken = rivals
      .flatMap((each) => shape.exec(each)?.[index + 1] ?? [])
      .map(escapedForPattern)
    return {
      label: parts.length === 2 ? 'match' : `match${index + 1}`,
      kind: 'wildcard',
      description: `What stands for the * in ${name}`,
      required: true,
      pattern: `^${taken.length > 0 ? `(?!(${taken.join('|')})$)` : ''}[\\w@%+,./-]+$`,
    }
  })
}

function requiredOf({ fields }: TaskfileTask): Parameter[] {
  return listOf(recordOf(fields.requires).vars).flatMap((each): Parameter[] => {
    const { name, enum: allowed } = recordOf(each)
    const label = textOf(name) ?? textOf(each)
    const options = Array.isArray(allowed) && allowed.length > 0 ? allowed.map(String) : undefined
    // Task takes the value for a template, which can write any command.
    return label ? [{ label, kind: 'variable', options, isCode: true }] : []
  })
}

/** A variable on the command line reaches every task that runs. */
function requiredBy(reached: Own[], { variables, hasDotenv }: Taskfiles): Parameter[] {
  const calls = reached.flatMap((task) => task.calls)
  const parameters = new Map<string, Parameter>()
  for (const task of reached) {
    const own = [task.fields.vars, task.fields.env].flatMap((each) => Object.keys(recordOf(each)))
    const callsOfIt = task === reached[0] ? [] : calls.filter(({ name }) => name === task.name)
    for (const parameter of requiredOf(task)) {
      const { label } = parameter
      const isPassed = callsOfIt.length > 0 && callsOfIt.every(({ vars }) => vars.includes(label))
      if (isPassed || looksSecret(label) || parameters.has(label)) continue
      const mayBeSet = hasDotenv || variables.has(label) || own.includes(label)
      parameters.set(label, { ...parameter, required: !mayBeSet })
    }
  }
  return [...parameters.values()].sort((a, b) => Number(b.required) - Number(a.required))
}

function extraOf(settings: unknown[]): Parameter[] {
  if (!JSON.stringify(settings).includes('CLI_ARGS')) return []
  const description = 'Passed on as CLI_ARGS'
  return [{ label: 'args', kind: 'extra', description, list: true, isCode: true }]
}
