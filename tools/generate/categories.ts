import { compareText } from '../base/text.js'
import type { Action } from '../catalog/action.js'

export interface Category {
  name: string
  actions: Action[]
}

/** Categories are sorted by name; within one, actions keep their order. */
export function groupByCategory(actions: readonly Action[]): Category[] {
  const categories = new Map<string, Category>()
  for (const action of actions) {
    const category = categories.get(action.category) ?? { name: action.category, actions: [] }
    category.actions.push(action)
    categories.set(category.name, category)
  }
  return [...categories.values()].sort((left, right) => compareText(left.name, right.name))
}
