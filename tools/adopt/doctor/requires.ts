import { someOf } from '../../base/text.js'
import { Graph } from '../../catalog/graph.js'
import { describeRequirement } from '../../catalog/requirements.js'
import { grantAll } from '../../policy/grants.js'
import { fixFor, type ProgramCheck } from '../../run/wrappers/requires/look-up.js'
import { surveyPrograms } from '../../run/wrappers/requires/require-programs.js'
import type { Check, Finding } from './finding.js'

/** One finding for each program in `requires`, as a call of each action would judge it. */
export const checkRequires: Check = async ({ root, config, actions, runnable }) => {
  if (!runnable.some(({ requires }) => requires)) return []
  const graph = new Graph(actions)
  const { grants } = await grantAll(root, { config, actions })
  const findings = new Map<string, { finding: Finding; ids: Set<string> }>()
  // An internal action is judged as part of those that start it.
  for (const action of runnable.filter(({ internal }) => !internal)) {
    for (const check of await surveyPrograms({ root, config, graph, action, grants })) {
      const finding = findingFor(check)
      const entry = findings.get(finding.message) ?? { finding, ids: new Set() }
      findings.set(finding.message, entry)
      entry.ids.add(check.actionId)
    }
  }
  return [...findings.values()].map(({ finding, ids }) =>
    finding.status === 'ok'
      ? finding
      : { ...finding, message: `${finding.message} Needed by ${someOf([...ids])}.` },
  )
}

function findingFor(check: ProgramCheck): Finding {
  const { fault, installer, foundVersion, path } = check
  const wanted = describeRequirement(check)
  if (!fault) return { status: 'ok', message: `${wanted}: ${foundVersion ?? path}` }
  const message = `${wanted}: ${fault}`
  return installer
    ? { status: 'warn', message, fix: `${installer} runs first, and may install it.` }
    : { status: 'fail', message, fix: fixFor(check) }
}
