import { isAbsolute, normalize } from 'node:path'
import { messageOf } from '../../base/errors.js'
import { quote } from '../../base/text.js'
import type { Arg } from '../action.js'
import { valueFaults } from '../check-value.js'
import { isSwitch, traitsOf } from '../input-types.js'
import { flagName } from '../names.js'
import type { Finding } from '../problem.js'
import type { ScriptRule } from './rule.js'

export const OWN_FLAGS = ['yes', 'json', 'plan', 'inputs', 'remote', 'resume', 'help']

export const inputNamesAreLegal: ScriptRule = ({ action }) => {
  const owners = new Map<string, string>()
  return action.args.flatMap((arg): Finding[] => {
    const { name } = arg
    const finding = (reason: string): Finding[] => [
      { path: ['inputs', name], message: `the input name ${quote(name)} ${reason}` },
    ]
    if (!/^[a-z][a-zA-Z0-9]{0,63}$/.test(name)) {
      return finding('is not camelCase. Use at most 64 letters and digits, as in "dryRun".')
    }
    if (OWN_FLAGS.includes(name)) return finding(`is taken by ops's own --${name}. Choose another.`)
    const flags = [flagName(name), ...(isSwitch(arg) ? [`no-${flagName(name)}`] : [])]
    const taken = flags.find((flag) => owners.has(flag))
    if (taken) return finding(`shares the flag --${taken} with "${owners.get(taken)}". Rename one.`)
    for (const flag of flags) owners.set(flag, name)
    return []
  })
}

export const restIsOneList: ScriptRule = ({ action }) =>
  action.args
    .filter(({ rest }) => rest)
    .flatMap(({ name, list }, index) => {
      const path = ['inputs', name, 'rest']
      if (!list) return { path, message: `"rest" needs a list. Add list: true to "${name}".` }
      return index > 0 ? { path, message: 'only one input can be "rest". Remove it here.' } : []
    })

export const positionalsHaveAnOrder: ScriptRule = ({ action }) =>
  action.args
    .filter(({ positional }) => positional)
    .flatMap((arg, index, all): Finding | [] => {
      const { name } = arg
      const path = ['inputs', name, 'positional']
      const before = all.slice(0, index)
      if (isSwitch(arg)) {
        return { path, message: `a boolean is given as --${flagName(name)}. Remove "positional".` }
      }
      const list = before.find((each) => each.list)
      if (list) {
        const fix = arg.list ? 'Only one list can be positional.' : `Put "${name}" before it.`
        const message = `the list "${list.name}" takes all the words, and leaves none for "${name}". ${fix}`
        return { path, message }
      }
      const optional = arg.required && before.find((each) => !each.required)
      if (!optional) return []
      const message = `the first word goes to the optional "${optional.name}", not to the required "${name}". Swap them.`
      return { path, warning: true, message }
    })

export const editorFillsText: ScriptRule = ({ action }) =>
  action.args
    .filter((arg) => arg.editor && !traitsOf(arg).takesFreeText)
    .map(({ name, type }) => ({
      path: ['inputs', name, 'editor'],
      message: `an editor cannot fill an input of type ${type}. Use path, string or text.`,
    }))

export const limitsAndDefaultsAgree: ScriptRule = ({ action, definition }) =>
  action.args.flatMap((arg): Finding[] => {
    const limitFindings = checkLimits(arg)
    const written = definition.inputs?.[arg.name]
    if (limitFindings.length > 0 || written?.default === undefined) return limitFindings

    const faults = valueFaults(arg, written.default)
    const staysInside = traitsOf(arg).isPath && !arg.outside
    if (faults.length === 0 && staysInside && [arg.default].flat().some(leavesRoot)) {
      faults.push(`must be a relative path inside the repository, but got ${quote(arg.default)}.`)
    }
    const findings: Finding[] = faults.map((fault) => ({
      path: ['inputs', arg.name, 'default'],
      message: `the default of "${arg.name}" ${fault} Change the default or the input.`,
    }))
    if (written.required) {
      const message = `"${arg.name}" has a default, so it is never missing. Remove one of the two.`
      findings.push({ path: ['inputs', arg.name, 'required'], warning: true, message })
    }
    return findings
  })

function checkLimits({
  name,
  minimum = -Infinity,
  maximum = Infinity,
  pattern = '',
}: Arg): Finding[] {
  if (minimum > maximum) {
    const message = `the minimum of "${name}" is above its maximum. Swap them.`
    return [{ path: ['inputs', name, 'minimum'], message }]
  }
  try {
    new RegExp(pattern, 'u')
    return []
  } catch (error) {
    const message = `${messageOf(error)}. Correct the pattern of "${name}".`
    return [{ path: ['inputs', name, 'pattern'], message }]
  }
}

function leavesRoot(path: unknown): boolean {
  return isAbsolute(String(path)) || normalize(String(path)).split('/')[0] === '..'
}
