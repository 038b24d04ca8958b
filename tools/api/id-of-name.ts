import { generatedActionsIfAny } from '../catalog/generated-catalog.js'
import { idFromTyped } from '../catalog/names.js'

/** The id that a person means. It loads no script, so that a broken one cannot keep a service up. */
export function idOfName(root: string, typed: string): string {
  const id = idFromTyped(typed)
  return generatedActionsIfAny(root).find(({ aliases }) => aliases?.includes(id))?.id ?? id
}
