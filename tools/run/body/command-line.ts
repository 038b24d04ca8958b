import { forNow } from '../../base/for-now.js'
import type { Action } from '../../catalog/action.js'
import { matrixVariable, variableName } from '../../catalog/names.js'
import { Failure } from '../../define/failure.js'
import type { HookContext } from '../../define/git-hook.js'
import type { InputValues } from '../../define/inputs.js'
import { LIMITS } from '../../define/limits.js'
import { BASH_IS_MISSING, findProgram } from '../../process/find-program.js'
import type { Environment } from '../../process/tree.js'

const bashOn = forNow((searchPath) => findProgram('bash', searchPath))

export interface CommandLine {
  argv: string[]
  env: Environment
}

/** What starts a `command`. Inputs travel as variables and arguments, never as part of its text. */
export function commandLine(
  action: Action,
  exec: NonNullable<Action['exec']>,
  inputs: InputValues,
  base: Environment,
  hook?: HookContext,
): CommandLine {
  const given = new Map(Object.entries(inputs))
  const passedAsWords = new Set<string>()
  const words = (name: string): string[] => {
    passedAsWords.add(name)
    return [given.get(name) ?? []].flat().map((value) => fitting(name, String(value)))
  }

  const rest =
    action.args.find((arg) => arg.rest) ?? action.args.find((arg) => arg.positional && arg.list)
  const argv =
    typeof exec === 'string'
      ? [
          // Under ssh, or with a hook's socket for stdin, bash would read ~/.bashrc.
          ...[bash(base), '--norc', '-eo', 'pipefail', '-c', exec, action.id],
          ...(rest ? words(rest.name) : (hook?.args ?? [])),
        ]
      : exec.flatMap((element) => {
          const arg = action.args.find(({ name }) => element === `\${${name}}`)
          const key = /^\$\{matrix\.(\w+)\}$/.exec(element)?.[1]
          return arg ? words(arg.name) : ((key && base[matrixVariable(key)]) ?? element)
        })

  const env: Environment = {
    ...base,
    OPS_HOOK: hook?.name,
    OPS_HOOK_ARGS: hook && JSON.stringify(hook.args),
  }
  for (const { name } of action.args) {
    const variable = variableName(name)
    const value = given.get(name)
    // An input that was not given must not inherit the variable of an outer run.
    delete env[variable]
    if (value === undefined) continue
    const text = Array.isArray(value) ? JSON.stringify(value) : String(value)
    // Thousands of files fit as arguments but not in one variable. If unused, it is left out.
    const isSpare = passedAsWords.has(name) && !String(exec).includes(variable)
    if (!isSpare || fits(`${variable}=${text}`)) env[variable] = fitting(name, text, `${variable}=`)
  }
  return { argv, env }
}

function bash(env: Environment): string {
  const path = bashOn(env.PATH ?? '')
  if (path) return path
  throw new Failure('UNAVAILABLE', BASH_IS_MISSING)
}

function fits(text: string): boolean {
  return Buffer.byteLength(text) < LIMITS.argumentBytes
}

function fitting(name: string, text: string, prefix = ''): string {
  if (fits(prefix + text)) return text
  throw new Failure(
    'LIMIT_EXCEEDED',
    `The input "${name}" is past 128 KiB, the limit for one that reaches a command. ` +
      'Put it into a file, and pass the path.',
  )
}
