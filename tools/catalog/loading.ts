// The steps that loading one action shares with loading the whole catalog.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { quote } from '../base/text.js'
import type { Config } from '../define/config.js'
import type { Action } from './action.js'
import { withEnvironments } from './environments.js'
import type { ScriptFile } from './find-scripts.js'
import { ID_PATTERN } from './names.js'
import { CONFIG_FILE } from './paths.js'
import type { Problem } from './problem.js'
import type { Script } from './script.js'
import type { Step } from './step.js'

export function actionsOf(scripts: readonly Script[], config: Config): Action[] {
  return scripts.flatMap(({ action }) => (action ? withEnvironments(action, config) : []))
}

/** It needs ajv, which a call without any such input should not wait for. */
export async function checkStepInputs(actions: readonly Action[]): Promise<Problem[]> {
  const argsOf = new Map(actions.map(({ id, args }) => [id, args]))
  const lacksInputs = ({ uses, staged }: Step): boolean | undefined =>
    argsOf.get(uses)?.some(({ name, required }) => required && !staged?.[name])
  const steps = actions.flatMap((action) => Object.values(action.steps ?? {}))
  if (!steps.some((step) => step.with !== undefined || lacksInputs(step))) return []
  return (await import('./rules/step-inputs.js')).stepInputProblems(actions)
}

export function configFile(root: string): ScriptFile[] {
  return existsSync(join(root, CONFIG_FILE)) ? [{ id: '', source: CONFIG_FILE }] : []
}

/** `files` are sorted by id, so those that clash are neighbours. */
export function idProblems(files: ScriptFile[]): Problem[] {
  return files.flatMap(({ id, source }, index) => {
    const at = { file: source, path: [], position: { line: 1, column: 1 } }
    if (!ID_PATTERN.test(id)) {
      const fix = 'Name the file with a letter, then at most 47 lower-case letters, digits or -.'
      return {
        ...at,
        message: `${quote(id)} is not a legal id. ${fix} The field "name" takes any title.`,
      }
    }
    const twin = [files[index - 1], files[index + 1]].find((other) => other?.id === id)
    return twin ? { ...at, message: `has the id "${id}", as ${twin.source} does. Rename one.` } : []
  })
}
