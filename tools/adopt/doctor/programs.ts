import { spawnSync } from 'node:child_process'
import { basename } from 'node:path'
import { gitHooksOf, type Action } from '../../catalog/action.js'
import { Failure } from '../../define/failure.js'
import { NoSandbox, requireSandbox } from '../../policy/sandbox.js'
import { nodesIn, parseBash } from '../../process/bash/syntax.js'
import { findProgram } from '../../process/find-program.js'
import { git } from '../../process/git.js'
import {
  DSH_PACKAGE,
  findDsh,
  harnessHome,
  SUPPORTED_VERSIONS,
  TESTED_VERSION,
} from '../find-dsh.js'
import { neededBy, type Check, type Finding } from './finding.js'
import { shellCommands } from './shell-commands.js'

export const checkNode: Check = () => {
  const { node } = process.versions
  if (isAtLeast(node, '20.19')) return [{ status: 'ok', message: node }]
  const fix = 'Install Node 20.19 or later from https://nodejs.org.'
  return [{ status: 'fail', message: `${node} is too old.`, fix }]
}

export const checkBash: Check = (repository) => {
  const version = versionOf('bash')
  if (version) return [{ status: 'ok', message: version }]
  const users = [...shellCommands(repository)].filter(([, commands]) => commands.length > 0)
  const actions = users.map(([action]) => action)
  return [lacking('Not on PATH.', actions, 'Install it: apt-get install bash, or apk add bash.')]
}

export const checkGit: Check = async (repository) => {
  const users = (): Action[] =>
    [...shellCommands(repository)].filter(usesGit).map(([action]) => action)
  const version = versionOf('git')
  if (!version) {
    const fix = 'Install it: apt-get install git, or xcode-select --install.'
    return [lacking('Not on PATH.', users(), fix)]
  }
  try {
    await git(['rev-parse', '--git-dir'], { cwd: repository.root })
    return [{ status: 'ok', message: version }]
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    const fix = 'Run "git init" if this is no repository yet, or do what git says.'
    return [lacking(`${error.message.replace(/\.$/, '')}.`, users(), fix)]
  }
}

export const checkSandbox: Check = ({ runnable }) => {
  try {
    return [{ status: 'ok', message: `${basename(requireSandbox())} works` }]
  } catch (error) {
    if (!(error instanceof NoSandbox)) throw error
    const users = runnable.filter(({ sandbox }) => sandbox)
    const status = users.length > 0 ? 'fail' : 'skip'
    return [{ status, message: `It cannot be enforced. ${neededBy(users)}`, fix: error.reason }]
  }
}

/** This check never fails: dsh is one client among many, and no action needs it. */
export const checkDsh: Check = ({ root }) => {
  const dsh = findDsh(harnessHome(), root)
  const install = `npm install --global ${DSH_PACKAGE}@${TESTED_VERSION}`
  if (!dsh) {
    const fix = `For DeepSeek Harness, run "${install}", then ".ops/ops harness install".`
    return [{ status: 'skip', message: `Not installed. ${neededBy([])}`, fix }]
  }
  const findings: Finding[] = []
  if (!SUPPORTED_VERSIONS.includes(dsh.version)) {
    const fix = `If the plugin misbehaves, run "${install}", or connect ".ops/ops mcp" instead.`
    findings.push({ status: 'warn', message: `${dsh.version} is untested with ops.`, fix })
  }
  if (!isAtLeast(process.versions.node, '22.19')) {
    const message = `dsh does not start on Node ${process.versions.node}.`
    findings.push({ status: 'warn', message, fix: 'Start it with Node 24.' })
  }
  return findings.length > 0 ? findings : [{ status: 'ok', message: dsh.version }]
}

function lacking(fault: string, users: Action[], fix: string): Finding {
  const message = `${fault} ${neededBy(users)}`
  return { status: users.length > 0 ? 'fail' : 'warn', message, fix }
}

function usesGit([action, commands]: [Action, string[]]): boolean {
  return (
    gitHooksOf(action).length > 0 ||
    Object.values(action.steps ?? {}).some(({ staged }) => staged) ||
    (Array.isArray(action.exec) && action.exec[0] === 'git') ||
    commands.some(startsGit)
  )
}

function startsGit(command: string): boolean {
  const nodes = nodesIn(parseBash(command))
  return nodes.some((node) => node.type === 'Command' && node.name?.value === 'git')
}

/** Undefined if there is no such program that works. */
function versionOf(name: string): string | undefined {
  const program = findProgram(name, process.env.PATH)
  if (!program) return undefined
  const { status, stdout } = spawnSync(program, ['--version'], { encoding: 'utf8' })
  return status === 0 ? (/\d+(\.\d+)+/.exec(stdout)?.[0] ?? program) : undefined
}

function isAtLeast(version: string, least: string): boolean {
  return version.localeCompare(least, 'en', { numeric: true }) >= 0
}
