// Which files a command starts, as far as its text shows without running it.
import { basename, resolve } from 'node:path'
import type { Command } from 'unbash'
import { nodesIn, parseBash, wordsOf } from './syntax.js'

const SHELL = /^((ba|da|k|z)?sh|fish)$/
const INTERPRETER =
  /^(\.|source|(python|pypy|ruby|perl|php|lua)[\d.]*|node|nodejs|tsx|ts-node|vite-node|jiti|zx|bun|deno|pwsh|Rscript|julia|elixir|groovy|java|swift|tclsh|expect)$/
/** What starts the rest of its words as a command, with the word that must follow it. */
const LAUNCHERS = new Map<string, readonly string[]>([
  ...[
    ...['command', 'exec', 'env', 'time', 'timeout', 'nice', 'nohup', 'sudo', 'stdbuf', 'xargs'],
    ...['npx', 'bunx', 'cross-env', 'dotenv', 'setsid'],
  ].map((name): [string, string[]] => [name, []]),
  ...['uv', 'poetry', 'pdm', 'pipenv', 'pixi', 'hatch', 'go', 'op', 'doppler'].map(
    (name): [string, string[]] => [name, ['run']],
  ),
  ...['npm', 'pnpm', 'yarn', 'bundle', 'mise', 'aws-vault', 'direnv'].map(
    (name): [string, string[]] => [name, ['exec']],
  ),
])
/** Each `cd` doubles them. */
const MOST_FOLDERS = 16
const SUBCOMMANDS = ['run', 'watch']
/** An interpreter's options whose value is code that it loads, or is no script. */
const LOADS = /^(-r|--require|--import|--loader|--preload)(?:=(.*))?$/
const TAKES_A_VALUE = /^(-[WXI]|--env-file|--tsconfig|--config|--conditions)$/
const TAKES_CODE = /^(-[cemp]|--eval|--print)$/

/** Absolute paths. A program that is named without a folder is looked for in each of `searched`. */
export function programsIn(
  command: string | readonly string[],
  cwd: string,
  searched: readonly string[],
): string[] {
  // Whether a `cd` is reached, or ends with its subshell, is not known. So each folder counts.
  let folders = [cwd]
  const at = (file: string): string[] => folders.map((folder) => resolve(folder, file))

  const inLine = (line: string): string[] =>
    nodesIn(parseBash(line)).flatMap((node) =>
      node.type === 'Command' ? inWords(wordsOf(node), stdinOf(node)) : [],
    )
  const inWords = ([program, ...args]: readonly string[], stdin?: string): string[] => {
    if (!program) return []
    const name = basename(program)
    if (name === 'cd' || name === 'pushd') {
      const entered = at(args.at(-1) ?? '.')
      folders = [
        ...new Set([cwd, ...folders.slice(-MOST_FOLDERS), ...entered.slice(-MOST_FOLDERS)]),
      ]
      return []
    }
    const own = program.includes('/') ? at(program) : searched.map((each) => resolve(each, program))
    const launched = launchedBy(name, args)
    if (launched) {
      // `uv run tool.py` names no interpreter.
      const inEach = launched.flatMap((words) => [...at(words[0] ?? ''), ...inWords(words, stdin)])
      return [...own, ...inEach]
    }
    if (SHELL.test(name)) {
      const { operand, isCode } = operandOfShell(args)
      return [...own, ...(isCode ? inLine(operand ?? '') : at(operand ?? stdin ?? ''))]
    }
    return [...own, ...(INTERPRETER.test(name) ? scriptsAmong(args, stdin).flatMap(at) : [])]
  }
  const found = typeof command === 'string' ? inLine(command) : inWords(command)
  return found.filter((path) => path !== cwd && !folders.includes(path))
}

function stdinOf({ redirects }: Command): string | undefined {
  return redirects.flatMap((each) =>
    each.type === 'Redirect' && each.operator === '<' ? (each.target?.value ?? []) : [],
  )[0]
}

/** The ways to read the command among a launcher's words. Which of its options take a value is not known. */
function launchedBy(name: string, args: readonly string[]): (readonly string[])[] | undefined {
  const lead = LAUNCHERS.get(name)
  if (!lead?.every((word, index) => args[index] === word)) return undefined
  const words = args.slice(lead.length)
  const starts = new Set([words.indexOf('--') + 1].filter(Boolean))
  for (const [index, word] of words.entries()) {
    if (/^(-|\w+=|[\d.]+[smhd]?$)/.test(word)) continue
    starts.add(index)
    // After an option, a word may be its value: `sudo -u deploy ./ship.sh`.
    if (!/^-[^=]+$/.test(words[index - 1] ?? '') || words[index - 1] === '--') break
  }
  return [...starts].map((start) => words.slice(start))
}

function operandOfShell(args: readonly string[]): { operand?: string; isCode: boolean } {
  const index = args.findIndex(
    (word, at) => !/^[-+]/.test(word) && !/^[-+][a-zA-Z]*[oO]$/.test(args[at - 1] ?? ''),
  )
  const options = index < 0 ? args : args.slice(0, index)
  const hasFlag = (letter: string): boolean =>
    options.some((word) => /^-\w/.test(word) && word.includes(letter))
  return { operand: hasFlag('s') ? undefined : args[index], isCode: hasFlag('c') }
}

function scriptsAmong(args: readonly string[], stdin: string | undefined): string[] {
  const scripts: string[] = []
  for (let index = 0; index < args.length && args[index] !== '-'; index++) {
    const word = args[index]!
    const loads = LOADS.exec(word)
    if (loads) scripts.push(loads[2] ?? args[++index] ?? '')
    else if (TAKES_A_VALUE.test(word)) index++
    else if (TAKES_CODE.test(word)) return scripts
    else if (!word.startsWith('-') && !SUBCOMMANDS.includes(word)) return [...scripts, word]
  }
  return stdin ? [...scripts, stdin] : scripts
}
