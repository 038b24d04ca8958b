// The parts of .ops/README.md that lead a newcomer to an action, and from one action to another.
import { withoutInternal, type Action, type Catalog } from '../catalog/action.js'
import { linksOf, type Graph, type Link } from '../catalog/graph.js'
import { howToGet } from '../catalog/known-programs.js'
import { idFromTyped } from '../catalog/names.js'
import { LAUNCHER } from '../catalog/paths.js'
import { describeRequirement, groupRequirements } from '../catalog/requirements.js'
import type { Requirement } from '../define/action.js'
import type { Category } from './categories.js'
import { exampleCommand } from './example-command.js'
import { examplesOf } from './examples.js'
import { code, table, text } from './markdown.js'

const USES: Record<Link['kind'], string> = {
  needs: 'runs it first',
  calls: 'may call it',
  uses: 'as a step',
}

/** Names can repeat, and each site makes another anchor of a heading. An id does neither. */
export function anchorFor({ id }: Action): string {
  return `<a id="ops-${id}"></a>`
}

/** An internal action has no section to link to. */
export function linkTo({ id, internal }: Action): string {
  return internal ? code(id) : `[${code(id)}](#ops-${id})`
}

export function startHere({ config }: Catalog, graph: Graph): string[] {
  const actions = (config.startHere ?? []).flatMap((id) => graph.find(idFromTyped(id)) ?? [])
  const items = actions.map((action, index) => {
    const needsInput = action.args.some(({ required }) => required)
    const command = (needsInput && examplesOf(action)[0]?.command) || exampleCommand(action)
    return `${index + 1}. ${linkTo(action)}: ${text(action.description)}<br>${code(command)}`
  })
  return items.length > 0 ? ['## Start here', items.join('\n')] : []
}

export function whatToInstall({ actions }: Catalog, graph: Graph): string[] {
  const offered = withoutInternal(actions)
  const reached = new Map(offered.map((action) => [action, graph.reach(action)]))
  const rows = groupRequirements(actions).map(([requirement, owners]) => [
    code(describeRequirement(requirement)),
    describeHint(requirement),
    offered
      .filter((action) => reached.get(action)!.some((each) => owners.includes(each)))
      .map(linkTo)
      .join(', '),
  ])
  const basics = [
    'ops needs Node 20.19 or later, bash and git.',
    `${code(`${LAUNCHER} doctor`)} says what this machine lacks, and how to get it.`,
  ].join('\n')
  const programs = rows.length > 0 ? [table(['Program', 'How to get it', 'Needed by'], rows)] : []
  return ['## What to install', basics, ...programs]
}

export function contents(categories: readonly Category[]): string[] {
  const items = categories.map(
    ({ name, actions }) => `- ${text(name)}: ${actions.map(linkTo).join(', ')}`,
  )
  return items.length > 0 ? ['## All actions', items.join('\n')] : []
}

/** By id: the actions that start it, in words. Those that go through an internal one count. */
export function usersById({ actions }: Catalog, graph: Graph): Map<string, Set<string>> {
  const users = new Map<string, Set<string>>()
  for (const user of withoutInternal(actions)) {
    const starters = new Set([user])
    for (const starter of starters) {
      for (const { kind, to } of linksOf(starter)) {
        const used = graph.find(to)
        if (used?.internal) starters.add(used)
        const how = starter === user ? USES[kind] : 'indirectly'
        users.set(to, (users.get(to) ?? new Set<string>()).add(`${linkTo(user)} (${how})`))
      }
    }
  }
  return users
}

/** An address in a hint is a link. All else stays text. */
function describeHint(requirement: Requirement): string {
  const hint = howToGet(requirement) ?? ''
  return /^https?:\/\/[\w./#?=&%:@+~-]+$/.test(hint) ? `<${hint}>` : text(hint)
}
