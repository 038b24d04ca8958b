// What only project code needs is a bundle of its own, loaded when a script imports some.
import { requireCompiled } from '../compile-cache/main.js'
import { distFile } from '../installation.js'
import type * as Project from './project/main.js'

/** Without `import()`, since most hooks must answer at once. */
export function projectSupport(): typeof Project {
  return requireCompiled(distFile('project-code.cjs')) as typeof Project
}
