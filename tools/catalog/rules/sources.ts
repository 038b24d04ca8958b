import { quote } from '../../base/text.js'
import type { Action } from '../action.js'
import { findFilesSync } from '../find-files.js'
import { leavesTheRoot } from '../paths.js'
import type { Problem } from '../problem.js'

/** Only a warning, since the file may be built, or missing from this checkout. */
export function unmatchedSources(root: string, actions: readonly Action[]): Problem[] {
  return actions.flatMap(({ source: file, sources = [], package: installed }) =>
    sources.flatMap((glob, index) => {
      const isJudged = !installed && !glob.startsWith('!') && !leavesTheRoot(glob)
      if (!isJudged || findFilesSync(root, [glob]).length > 0) return []
      const message = `${quote(glob)} matches no file, and so guards none. Write it from the root, whatever the action's "cwd".`
      return { file, path: ['sources', index], warning: true, message }
    }),
  )
}
