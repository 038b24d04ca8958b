import { describeCallers } from '../../../api/list.js'
import { gitHooksOf, isTool, type Action } from '../../../catalog/action.js'
import { describeGitHubTriggers } from '../../../catalog/github-triggers.js'
import { loadActionToShow } from '../../../catalog/load-action.js'
import {
  allowedCallers,
  describeApproval,
  describeSandbox,
} from '../../../generate/policy-facts.js'
import { runFacts } from '../../../generate/run-facts.js'
import { argRows } from '../describe-arg.js'
import { printGuide } from '../guide-view.js'
import { openStore } from '../open-store.js'
import { oneLine, paint, print, printJson } from '../output.js'
import { columns } from '../table.js'

export async function show({ id, json }: { id: string; json: boolean }): Promise<number> {
  const { action, graph } = await loadActionToShow(openStore(), id)
  if (json) {
    printJson({ ...action, origin: action.source })
    return 0
  }
  print(`${paint('bold', oneLine(action.name))} (${action.id})\n${oneLine(action.description)}\n`)
  if (action.args.length > 0) print(`Inputs:\n${columns(argRows(action))}\n`)
  printGuide(action, graph)
  print(`Details:\n${columns(detailRows(action))}`)
  return 0
}

function detailRows(action: Action): [string, string][] {
  const details = {
    aliases: action.aliases?.join(', '),
    origin: action.source,
    package: action.package,
    category: action.category,
    effect: action.effect,
    'runs from': action.internal
      ? 'a step, needs or calls: it is internal'
      : describeCallers(allowedCallers(action)),
    'git hook': gitHooksOf(action).join(', '),
    'on GitHub': describeGitHubTriggers(action).join('; '),
    environment: action.github?.environment,
    'tool name': isTool(action) ? action.toolName : '',
    approval: describeApproval(action),
    secrets: action.secrets.join(', '),
    sandbox: describeSandbox(action),
    needs: action.needs?.join(', '),
    steps: Object.keys(action.steps ?? {}).join(', '),
    calls: action.calls?.join(', '),
    command: [action.exec ?? []].flat().join(' '),
    cwd: action.cwd === '.' ? '' : action.cwd,
    env: Object.keys(action.env).join(', '),
    timeout: action.timeout ? `${action.timeout} ms` : '',
    ...Object.fromEntries(runFacts(action).map(([name, fact]) => [name.toLowerCase(), fact])),
    'only with': action.when?.files.join(', '),
  }
  return Object.entries(details).flatMap(([name, value]) => (value ? [[name, oneLine(value)]] : []))
}
