import { dshHolding, SUPPORTED_VERSIONS } from '../../../adopt/find-dsh.js'
import { messageOf } from '../../../base/errors.js'
import { Failure } from '../../../define/failure.js'
import { distFile } from '../../../process/installation.js'
import type { Agent, Host } from './host.js'

export type Confine = (argv: string[]) => string[]

const COMMAND_MARK = 'ops-harness-command'

/**
 * Harness confines only its own tools. What a plugin starts is free unless the plugin asks. It asks
 * once for a call, before anyone approves a run that could not start.
 */
export async function confinementOf(
  host: Host,
  root: string,
  agent?: Agent,
): Promise<Confine | undefined> {
  let mode = 'sandbox'
  try {
    const [policies, sandbox] = [host.get('sandboxPolicy'), host.get('sandbox')]
    if (!policies && !sandbox && isKnownHost(host)) return undefined
    if (!policies) throw new Error('ops finds no sandbox policy in this version of dsh')
    const policy = await policies.resolve({ session: agent?.session })
    mode = policy.mode
    if (mode === 'danger-full-access') return undefined
    if (!sandbox) throw new Error('this profile has no sandbox service')

    const { argv } = await sandbox.confine([COMMAND_MARK], policy)
    const at = argv.indexOf(COMMAND_MARK)
    if (at < 1) throw new Error('its sandbox did not wrap the command')
    const [before, after] = [keepingOwnFiles(argv.slice(0, at), root), argv.slice(at + 1)]
    return (command) => [...before, ...command, ...after]
  } catch (error) {
    throw new Failure(
      'UNAVAILABLE',
      `Harness cannot enforce its ${mode} mode (${messageOf(error)}). ` +
        'Ask the user to repair its sandbox, or to run the action in a terminal.',
    )
  }
}

/**
 * Whether missing services mean that the host has no sandbox. Another version of dsh may have one
 * under new names. A host without a loader is no dsh, but a program that chose each service itself.
 */
function isKnownHost(host: Host): boolean {
  const dsh = dshHolding(process.argv[1])
  return dsh ? SUPPORTED_VERSIONS.includes(dsh.version) : !host.get('loader')
}

/**
 * The modes limit only writing, but with bubblewrap a run gets an empty /tmp, and no script could
 * start if Node, ops or the repository is there. They stay readable, as with the other sandboxes.
 */
function keepingOwnFiles(options: string[], root: string): string[] {
  const at = options.findIndex((word, index) => word === '--tmpfs' && options[index + 1] === '/tmp')
  if (at === -1) return options
  // The whole of node_modules, since ops needs the packages beside it.
  const installation = distFile('..').replace(/(?<=\/node_modules)\/.*/s, '')
  const binds = [process.execPath, installation, root]
    .filter((path) => path.startsWith('/tmp/'))
    .flatMap((path) => ['--ro-bind', path, path])
  // Before the workspace's own mount, which must stay writable.
  return options.toSpliced(at + 2, 0, ...binds)
}
