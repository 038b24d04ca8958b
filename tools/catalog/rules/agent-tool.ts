import { isTool } from '../action.js'
import type { ScriptRule } from './rule.js'

export const TAKEN_TOOL_NAMES = ['run_logs', 'run_code', 'run_services']
const FEWEST_WORDS = 5
const MOST_CHARACTERS = 1024

export const toolNameIsFree: ScriptRule = ({ action: { toolName } }) =>
  TAKEN_TOOL_NAMES.includes(toolName)
    ? [
        {
          path: ['toolName'],
          message: `the tool name "${toolName}" belongs to a built-in tool. Set another "toolName".`,
        },
      ]
    : []

export const descriptionSuitsAModel: ScriptRule = ({ action, definition }) => {
  if (!isTool(action) || !definition.description) return []
  const warn = (message: string): ReturnType<ScriptRule> => [
    { path: ['description'], warning: true, message },
  ]
  if (action.description.length > MOST_CHARACTERS) {
    return warn('a model reads this long description on every turn. Cut it to a few sentences.')
  }
  if (hasEnoughWords(action.description)) return []
  return warn(
    'this description is too short for a model to choose by. ' +
      'Say what the tool does, what it returns and when to use it.',
  )
}

function hasEnoughWords(text: string): boolean {
  if ((text.match(/(?<!\S)[a-z]/gi)?.length ?? 0) >= FEWEST_WORDS) return true
  // Chinese puts no spaces between words. The rules of Unicode find them, but are slow to load.
  const segments = new Intl.Segmenter('en', { granularity: 'word' }).segment(text)
  return [...segments].filter(({ isWordLike }) => isWordLike).length >= FEWEST_WORDS
}
