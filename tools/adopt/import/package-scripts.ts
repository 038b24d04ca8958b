import { existsSync } from 'node:fs'
import { join, posix } from 'node:path'
import type { AgentName } from 'package-manager-detector'
import { idFromTyped } from '../../catalog/names.js'
import { PACKAGE_MANAGERS, runScriptCommand } from '../../generate/package-managers.js'
import { findPackages } from '../../generate/packages.js'
import {
  describeCommand,
  entryOf,
  Skip,
  textOf,
  type Draft,
  type Entry,
  type Source,
} from './entry.js'
import { refuseCallOfOps } from './invocation.js'
import { idFromLabel } from './names.js'
import { secretsNamedIn } from './scope.js'

const LIFECYCLE =
  /^((pre|post)?(install|uninstall|publish|version|prepare|dependencies)|(pre|post)(pack|test|start|stop|restart)|prepublishOnly|pnpm:devPreinstall)$/

/** A member of a workspace has no lock file of its own, so the folders above it count too. */
export function managerFor(root: string, folder: string): AgentName {
  const path = join(root, folder)
  const manager = findPackages(path).find((each) => each.folder === '.')?.manager ?? 'npm'
  const isDecided = manager !== 'npm' || existsSync(join(path, 'package-lock.json'))
  if (isDecided || /^(\.$|\.\.|\/)/.test(folder)) return PACKAGE_MANAGERS[manager].program
  return managerFor(root, posix.dirname(folder))
}

export function packageEntries(
  root: string,
  source: Source,
  scripts: Record<string, unknown>,
): Entry[] {
  const isInPlace = posix.basename(source.path) === 'package.json' && !source.isOutside
  const folder = isInPlace ? source.folder : '.'
  const manager = managerFor(root, folder)
  const member = folder === '.' ? undefined : posix.basename(folder)
  const commands = new Map(Object.entries(scripts).map(([name, text]) => [name, textOf(text)]))

  const convert = (name: string, label: string): Draft => {
    const command = commands.get(name)
    if (name.startsWith('//') || !command) throw new Skip('It is a comment, or has no command.')
    if (LIFECYCLE.test(name)) {
      throw new Skip(`It is a lifecycle script, which ${manager} runs itself. Leave it there.`)
    }
    const [, when, main = ''] = /^(pre|post)(.+)$/s.exec(name) ?? []
    if (when && commands.has(main)) {
      throw new Skip(
        `It is the ${when} script of "${main}", which is left to ${manager}. Run "${main}".`,
      )
    }
    if (/^-|^\$\{\w+\}$|^\s*$/.test(name)) {
      throw new Skip(`Its name cannot be given to ${manager}. Rename it.`)
    }
    const reached = reachedCommands(commands, name)
    refuseCallOfOps(command)
    for (const [, id = ''] of reached.matchAll(/\bops\s+(?:run|call)\s+([\w:/-]+)/g)) {
      if (idFromTyped(id) === idFromLabel(label)) {
        throw new Skip(`It leads to a run of the action ${id}, so it would loop. Run that action.`)
      }
    }
    const secrets = [...new Set(secretsNamedIn(reached))]
    return {
      notes: isInPlace ? [] : [`${manager} looks for it in the package.json at the root.`],
      member: member && folder,
      definition: {
        name: label,
        description: describeCommand(command),
        category: member ?? 'Package scripts',
        cwd: member && folder,
        secrets: secrets.length > 0 ? secrets : undefined,
        stdin: true,
        inputs: {
          args: { type: 'text', description: 'Passed on to the script', list: true, rest: true },
        },
        command: runScriptCommand(manager, name, '${args}'),
      },
    }
  }
  return [...commands.keys()].map((name) => {
    const label = member ? `${member}: ${name}` : name
    return entryOf(name, () => convert(name, label), label)
  })
}

/** The text of a script, of its pre and post scripts, and of those that it runs by name. */
function reachedCommands(commands: Map<string, string | undefined>, start: string): string {
  const names = new Set([start])
  for (const name of names) {
    const calls = commands
      .get(name)
      ?.matchAll(/\b(?:npm|pnpm|yarn|bun)\s+(?:(?:run|-\S+)\s+)*([^\s;&|]+)/g)
    const next = [
      `pre${name}`,
      `post${name}`,
      ...[...(calls ?? [])].map(([, called = '']) => called),
    ]
    for (const each of next) if (commands.has(each)) names.add(each)
  }
  return [...names].map((name) => commands.get(name)).join('\n')
}
