import { existsSync } from 'node:fs'
import { isAbsolute, relative } from 'node:path'
import { codeOf, messageOf } from '../../base/errors.js'
import { isRecord } from '../../base/json.js'
import { isInside, resolvePath } from '../../base/resolve-path.js'
import { didYouMean } from '../../base/suggest.js'
import { quote } from '../../base/text.js'
import type { Action, Arg } from '../../catalog/action.js'
import { traitsOf } from '../../catalog/input-types.js'
import { isPlainlyValid } from '../../catalog/value-schema.js'
import { Failure } from '../../define/failure.js'
import type { InputValue, InputValues } from '../../define/inputs.js'
import { LIMITS } from '../../define/limits.js'
import type { GivenInputs, InputFaultListener } from '../model/call.js'
import { fromModel } from './from-model.js'

const MOST_PROBLEMS = 20

/**
 * Checks what a caller gave and fills in defaults. Paths come back relative to the root, or
 * absolute if they are outside it.
 * Throws every problem at once.
 */
export async function checkInputs(
  root: string,
  action: Action,
  given: GivenInputs,
  onFault?: InputFaultListener,
): Promise<InputValues> {
  const values = asRecord(given.values ?? {}, given.unbounded)
  const names = action.args.map(({ name }) => name)
  const problems = [
    ...(given.problems ?? []),
    // Models add fields of their own, such as _reason.
    ...Object.keys(values)
      .filter((name) => !names.includes(name) && !name.startsWith('_'))
      .slice(0, MOST_PROBLEMS)
      .map(
        (name) => `${quote(name)} is not an input.${didYouMean(name, names) || listInputs(names)}`,
      ),
  ]

  const report = ({ name }: Arg, fault: string): void => {
    problems.push(`"${name}" ${fault}`)
    onFault?.(name, fault)
  }

  const inputs: InputValues = {}
  for (const arg of action.args) {
    const own = Object.hasOwn(values, arg.name) ? values[arg.name] : undefined
    const value = ((given.byModel ? fromModel(arg, own) : own) ?? arg.default) as InputValue | null
    if (value === null) {
      if (arg.required) report(arg, `is required: ${arg.description}`)
      continue
    }
    // A default was checked with its script.
    const faults =
      value === arg.default || isPlainlyValid(arg, value)
        ? []
        : (await import('../../catalog/check-value.js')).valueFaults(arg, value)
    const isPath = traitsOf(arg).isPath && faults.length === 0
    const resolved = (path: string): string => fromRoot(root, arg, path, given, faults)
    inputs[arg.name] = isPath ? mapPaths(value, resolved) : value
    for (const fault of faults) report(arg, fault)
  }

  if (problems.length === 0) return inputs
  const lines = problems.slice(0, MOST_PROBLEMS).map((problem) => `\n  ${problem}`)
  throw new Failure('INVALID_INPUT', `Correct the input of ${action.id}:${lines.join('')}`)
}

/** The inputs as the action receives them: paths from its own folder, and safe as operands. */
export function inputsFrom(
  cwd: string,
  root: string,
  action: Action,
  inputs: InputValues,
): InputValues {
  const received = { ...inputs }
  for (const { name } of action.args.filter((arg) => traitsOf(arg).isPath)) {
    if (!Object.hasOwn(inputs, name)) continue
    received[name] = mapPaths(inputs[name]!, (path) => {
      if (isAbsolute(path)) return path
      const fromCwd = relative(cwd, `${root}/${path}`) || '.'
      // Commands read a first - as an option, and some read + or @ as an instruction.
      return /^[-+@]/.test(fromCwd) ? `./${fromCwd}` : fromCwd
    })
  }
  return received
}

export function inputsTooLarge(): Failure {
  return new Failure(
    'LIMIT_EXCEEDED',
    'The inputs are over 1 MB, the limit for a call. Put long text into a file, and pass its path.',
  )
}

function asRecord(values: unknown, unbounded: string[] = []): Record<string, unknown> {
  const leftOut = Object.fromEntries(unbounded.map((name) => [name, undefined]))
  let text: string
  try {
    text = JSON.stringify(isRecord(values) ? { ...values, ...leftOut } : values)
  } catch {
    throw new Failure('INVALID_INPUT', 'The inputs are not plain JSON, or are nested too deeply.')
  }
  if (Buffer.byteLength(text ?? '') > LIMITS.inputsBytes) throw inputsTooLarge()
  if (isRecord(values)) return values
  throw new Failure(
    'INVALID_INPUT',
    `The inputs must be a JSON object that maps names to values, but got ${quote(values)}.`,
  )
}

function listInputs(names: string[]): string {
  return names.length > 0 ? ` The inputs are ${names.join(', ')}.` : ' The action takes none.'
}

function mapPaths(value: InputValue, convert: (path: string) => string): InputValue {
  return Array.isArray(value) ? value.map((path) => convert(String(path))) : convert(String(value))
}

function fromRoot(
  root: string,
  arg: Arg,
  path: string,
  { byPerson }: GivenInputs,
  faults: string[],
): string {
  try {
    const { target, entry } = resolvePath(root, path)
    const leaves = !isInside(root, target)
    if (leaves && !(arg.outside && byPerson)) {
      const who = arg.outside
        ? ' Only a person may do that, at a terminal or in ".ops/ops panel".'
        : ''
      faults.push(`must be a path inside the repository, but ${quote(path)} leads out of it.${who}`)
    } else if (arg.exists && !existsSync(entry)) {
      faults.push(`must exist, but there is no ${quote(leaves ? entry : relative(root, entry))}.`)
    }
    if (isInside(root, entry)) return relative(root, entry) || '.'
    return leaves ? entry : relative(root, target) || '.'
  } catch (error) {
    faults.push(
      `must be a usable path, but ${quote(path)} is not: ${codeOf(error) ?? messageOf(error)}.`,
    )
    return path
  }
}
