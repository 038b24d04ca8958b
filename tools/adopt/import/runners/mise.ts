import { join, posix } from 'node:path'
import picomatch from 'picomatch'
import { globSync } from 'tinyglobby'
import { isFolder } from '../../../base/files.js'
import { isRecord, listOf, recordOf } from '../../../base/json.js'
import { textOf, unreadable, type Entry, type Source } from '../entry.js'
import { evaluatesVariables } from '../evaluated.js'
import { readSource } from '../source-file.js'
import { eachOf } from '../spellings.js'
import { readToml } from '../syntaxes.js'
import { MiseTasks, TASK_FOLDERS, type MiseTask } from './mise/tasks.js'
import { fromTemplates, fromUsage } from './mise/usage.js'
import type { Parameter } from './parameters.js'
import { requireInside, taskEntries, type Task } from './task.js'

/** The end of a path that mise reads. What comes before it is the project's folder. */
export const MISE_PATH =
  /(^|\/)((\.config\/)?\.?mise(\/config|\/mise|\/conf\.d\/[^/.]+)?(?:\.([^/]+))?\.toml|\.rtx\.toml|(\.config\/)?\.?mise[/-]tasks)$/

/** A later one overrides an earlier. Those named `.local` are one person's own, and left out. */
const findConfigs = eachOf(
  '.config/mise/config.toml',
  '.config/mise/mise.toml',
  '.config/mise.toml',
  '.mise/config.toml',
  'mise/config.toml',
  '.rtx.toml',
  'mise.toml',
  '.mise.toml',
)

function configsIn(folder: string): string[] {
  const parts = globSync(['.config/mise/conf.d/*.toml', '.mise/conf.d/*.toml'], { cwd: folder })
  return [...parts.sort(), ...findConfigs(folder)]
}

/** mise reads all its files as one, so one path stands for them. */
export function findMise(folder: string): string[] {
  const configs = configsIn(folder)
  const taskFolder = TASK_FOLDERS.find((each) => isFolder(join(folder, each)))
  const main = configs.find((each) => each === 'mise.toml') ?? configs.at(-1) ?? taskFolder
  return main ? [main] : []
}

type Own = Task & MiseTask

export function miseEntries(source: Source, root: string): Entry[] {
  requireInside(source)
  const match = MISE_PATH.exec(source.path)
  const folder = source.path.slice(0, match?.index) || '.'
  const environment = match?.[5]
  const project = join(root, folder)
  const main = posix.join(folder, findMise(project)[0] ?? '')
  if (!environment && main !== source.path) {
    throw unreadable(source.path, `is read by mise together with ${main}. Name that one.`)
  }
  const configs = environment
    ? [source]
    : configsIn(project).map((path) => readSource(root, join(project, path), readToml))
  const found = new MiseTasks(root, project, configs, environment ? [] : TASK_FOLDERS)
  const names = [...found.byName.keys()]
  const mise = [
    'mise',
    ...(environment && environment !== 'local' ? ['--env', environment] : []),
    'run',
  ]
  const entries = taskEntries(
    source,
    {
      program: 'mise',
      category: 'mise tasks',
      folder,
      files: found.files,
      sharedText: configs
        .map(({ document }) => textIn([recordOf(document).env, recordOf(document).vars]))
        .join('\n'),
      parametersOf,
      // Without the `--`, mise would take a flag such as --verbose for its own.
      callOf: ({ name }, isApproved) => ({
        words: [...mise, ...(isApproved ? ['--yes'] : []), name],
        beforeOptions: '--',
      }),
    },
    [...found.byName.values()].map((task) => taskOf(task, names)),
  )
  return [...entries, ...[...found.unread].map(([name, skipped]) => ({ name, skipped }))]
}

function taskOf(task: MiseTask, names: string[]): Own {
  const { name, fields, script } = task
  const { description, confirm, ...code } = fields
  const calls = [fields.depends, fields.depends_post, listOf(fields.run).filter(isRecord)]
    .flatMap(listOf)
    .flatMap((each) =>
      isRecord(each) ? listOf(each.task ?? each.tasks) : listOf(each).slice(0, 1),
    )
    // A call may have variables before the name, and arguments after it.
    .flatMap(
      (each) =>
        textOf(each)
          ?.split(/\s+/)
          .find((word) => !word.includes('=')) ?? [],
    )
  return {
    ...task,
    isPrivate: fields.hide === true,
    description: textOf(description)?.trim(),
    group: /^([^:]+):./.exec(name)?.[1],
    aliases: listOf(fields.alias ?? fields.aliases).flatMap((alias) => textOf(alias) ?? []),
    prompts: listOf(textOf(confirm) ?? textOf(recordOf(confirm).message)).map(String),
    text: textIn([code, script]),
    uses: calls.flatMap((call) =>
      /[*?{]/.test(call) ? names.filter((each) => picomatch.isMatch(each, call)) : call,
    ),
  }
}

function textIn(value: unknown): string {
  if (typeof value === 'object' && value !== null) {
    return Object.values(value).map(textIn).join('\n')
  }
  return typeof value === 'string' ? value.replace(/get_env\(name=["']/g, '$') : ''
}

function parametersOf({ fields, script }: Own): Parameter[] {
  const commands = listOf(fields.run).filter((each) => typeof each === 'string')
  const code = script ?? commands.join('\n')
  const usage = textOf(fields.usage)
  const declared = usage ? fromUsage(usage) : []
  // A template writes a value into the script, where no quoting is sure to hold.
  const templates = textIn({ ...fields, usage: '', confirm: '' }).match(/\{[{%][^]*?[%}]\}/g) ?? []
  const isSpliced = templates.some((each) => /\busage\b|\b(arg|option)\(/.test(each))
  const parameters = declared.length > 0 ? declared : fromTemplates(commands.join('\n'))
  if (parameters.length > 0) {
    return parameters.map((each) => ({ ...each, isCode: isSpliced || evaluatesVariables(code) }))
  }

  const last = commands.at(-1)?.trim() ?? ''
  const getsArguments = script !== undefined || last.startsWith('#!')
  // mise writes them after the last command, so after `;` or `done` they would be one of their own.
  if (!getsArguments && /^$|[;&|)}]$|\b(fi|done|esac)$|#.*$|<</.test(last)) return []
  // Its quoting is a shell's, whatever `shell` names.
  const isForShell = getsArguments || /\b(ba|z|da)?sh\b/.test(textOf(fields.shell) ?? 'sh')
  const isCode = !isForShell || evaluatesVariables(getsArguments ? code : `${last} "$@"`)
  return [
    { label: 'args', kind: 'extra', description: 'Passed on to the task', list: true, isCode },
  ]
}
