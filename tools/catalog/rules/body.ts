import { didYouMean } from '../../base/suggest.js'
import { quote } from '../../base/text.js'
import { variableName } from '../names.js'
import type { Finding } from '../problem.js'
import type { ScriptRule } from './rule.js'

export const hasOneBody: ScriptRule = ({ action, written }) => {
  if (written.has('steps') || action.onlyNeeds || written.has('run') !== written.has('command')) {
    return []
  }
  return written.has('run')
    ? [{ path: ['command'], message: 'has both "run" and "command". Keep one of them.' }]
    : [{ path: [], message: 'has neither "run" nor "command". Add one of them, or "needs".' }]
}

export const placeholdersAreInputs: ScriptRule = ({ action: { exec, args }, written }) => {
  const names = args.map(({ name }) => name)
  const embedded = (text: string): string[] => names.filter((name) => text.includes(`\${${name}}`))

  if (typeof exec === 'string') {
    return embedded(exec).map((name) => ({
      path: ['command'],
      warning: true,
      message: `inputs are not spliced into a command string. Write "$${variableName(name)}" for \${${name}}.`,
    }))
  }
  return (exec ?? []).flatMap((element, index): Finding[] => {
    const path = ['command', index]
    const whole = /^\$\{([a-z][a-zA-Z0-9]*)\}$/.exec(element)?.[1]
    if (whole && !names.includes(whole) && !written.has(`inputs.${whole}`)) {
      const fix = didYouMean(whole, names) || ' Declare it under "inputs".'
      return [{ path, message: `${element} names no input.${fix}` }]
    }
    if (whole || embedded(element).length === 0) return []
    const message = `${quote(element)} stays as it is. Give the placeholder an element of its own.`
    return [{ path, warning: true, message }]
  })
}

export const variablesHaveNames: ScriptRule = ({ action }) =>
  Object.keys(action.env)
    .filter((name) => !/^[^=\0]+$/.test(name))
    .map((name) => ({
      path: ['env', name],
      message: `${quote(name)} cannot name a variable. Use letters, digits and _.`,
    }))
