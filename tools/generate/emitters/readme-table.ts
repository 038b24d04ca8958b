import { posix } from 'node:path'
import type { Action } from '../../catalog/action.js'
import { OPS_FOLDER } from '../../catalog/paths.js'
import { readmeOf } from '../../catalog/readme.js'
import { groupByCategory } from '../categories.js'
import { exampleCommand } from '../example-command.js'
import { NOTICE, type Emitter } from '../generated-file.js'
import { code, link, table, text, unformatted } from '../markdown.js'
import { describeApproval } from '../policy-facts.js'

const HEADER = ['Action', 'Category', 'Description', 'Command', 'Effect', 'Agent tool']

export const emitReadmeTable: Emitter = ({ actions, config }) => {
  const path = readmeOf(config)
  if (!path) return []
  const fromHere = (file: string): string =>
    posix.join(posix.relative(`/${posix.dirname(path)}`, '/'), file)
  const rows = groupByCategory(actions)
    .flatMap((category) => category.actions)
    .map((action) => toRow(action, fromHere(action.source)))
  const catalog = `${OPS_FOLDER}/README.md`
  const blocks =
    rows.length > 0
      ? [
          ...unformatted([table(HEADER, rows)]),
          `Inputs and details are in ${link(code(catalog), fromHere(catalog))}.`,
        ]
      : [`No actions yet. Add a script to ${code(`${OPS_FOLDER}/`)}.`]
  const content = [`<!-- ${NOTICE} -->`, ...blocks].join('\n\n')
  return [{ path, content, section: true }]
}

function toRow(action: Action, script: string): string[] {
  return [
    // An installed package is not in the repository, so a link to it would lead nowhere.
    action.package ? text(action.name) : link(text(action.name), script),
    text(action.category),
    text(action.description),
    code(exampleCommand(action)),
    describeApproval(action) ? `${action.effect}, needs approval` : action.effect,
    action.agentTool ? 'yes' : 'no',
  ]
}
