import { compareText } from '../base/text.js'
import { withoutInternal, type Action } from '../catalog/action.js'

export interface Category {
  name: string
  actions: Action[]
}

/** Categories are sorted by name; within one, actions keep their order. None is internal. */
export function groupByCategory(actions: readonly Action[]): Category[] {
  const categories = new Map<string, Category>()
  for (const action of withoutInternal(actions)) {
    const category = categories.get(action.category) ?? { name: action.category, actions: [] }
    category.actions.push(action)
    categories.set(category.name, category)
  }
  return [...categories.values()].sort((left, right) => compareText(left.name, right.name))
}
