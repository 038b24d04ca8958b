import { join } from 'node:path'
import { someOf } from '../../base/text.js'
import { Failure } from '../../define/failure.js'
import { findDrift, followedSources, missingSources } from '../import/drift.js'
import { Ids } from '../import/ids.js'
import { readEntries } from '../import/read-source.js'
import type { Check, Finding } from './finding.js'

export const checkImports: Check = ({ root }) => {
  const ids = new Ids(root)
  const paths = followedSources(root, ids)
  const missing = missingSources(root, ids).map(({ path }) => path)
  const findings = paths.flatMap((path): Finding[] => {
    try {
      const found = missing.includes(path) ? undefined : readEntries(root, join(root, path))
      return findDrift(ids, { path, entries: found?.entries ?? [] }).map(
        ({ name, id, problem, fix }) => ({
          status: 'warn',
          message: `"${name}" of ${path}, imported as ${id}, ${problem}.`,
          fix,
        }),
      )
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      return [{ status: 'warn', message: error.message.replace(' Nothing was imported.', '') }]
    }
  })
  if (findings.length > 0 || paths.length === 0) return findings
  return [{ status: 'ok', message: `The imported scripts fit ${someOf(paths)}.` }]
}
