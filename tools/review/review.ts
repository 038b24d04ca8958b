import type { LoadedCatalog } from '../catalog/load-catalog.js'
import { ACTIONS_FILE } from '../catalog/paths.js'
import { Redactor } from '../policy/redaction/redactor.js'
import { grant } from '../policy/secrets.js'
import type { Environment } from '../process/tree.js'
import { readBaseCatalog, type Base } from './base.js'
import { findChangedCode } from './changed-code.js'
import { findChangedPins } from './changed-pins.js'
import { compareCatalogs } from './compare.js'
import type { FieldChange, Report } from './report.js'

/** Compares the scripts of the work tree with the catalog that the base has committed. */
export async function review(
  root: string,
  base: Base,
  head: LoadedCatalog,
  env: Environment,
): Promise<Report> {
  const before = readBaseCatalog(base)
  const comparison = compareCatalogs(
    before ?? { config: {}, actions: [] },
    head,
    before && (await findChangedCode(root, base, head)),
    findChangedPins(root, base, head),
  )

  const declared = [...new Set(head.actions.flatMap(({ secrets }) => secrets))]
  // Mask with the base's patterns only: a new pattern could hide the change under review.
  const redactor = new Redactor(grant(env, declared, head.config).masked, before?.config.redact)
  const changes = [comparison.config, ...comparison.actions.map((action) => action.changes)].flat()
  for (const change of changes) redact(change, redactor)

  const notes = before ? [] : [`The base has no ${ACTIONS_FILE}, so every action counts as added.`]
  return { version: 1, base: { ref: base.ref, commit: base.commit }, ...comparison, notes }
}

// Not Redactor.json, which would take the `write` of `id-token: write` for a secret.
function redact(change: FieldChange, redactor: Redactor): void {
  const mask = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? redactor.text(value) : value
  const { before, after } = change
  Object.assign(change, JSON.parse(JSON.stringify({ before, after }, mask)))
}
