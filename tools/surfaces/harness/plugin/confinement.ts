import { messageOf } from '../../../base/errors.js'
import { Failure } from '../../../define/failure.js'
import { distFile } from '../../../process/installation.js'
import type { Agent, Host } from './host.js'

export type Confine = (argv: string[]) => string[]

/** Harness confines only its own tools. What a plugin starts is free unless the plugin asks. */
export function confinementOf(host: Host, root: string, agent?: Agent): Confine | undefined {
  const policy = host.get('sandboxPolicy')?.resolve({ session: agent?.session })
  if (!policy || policy.mode === 'danger-full-access') return undefined
  const confine: Confine = (argv) => {
    try {
      const sandbox = host.get('sandbox')
      if (!sandbox) throw new Error('this profile has no sandbox service')
      return keepingOwnFiles(sandbox.confine(argv, policy).argv, root)
    } catch (error) {
      throw new Failure(
        'UNAVAILABLE',
        `Harness cannot enforce its ${policy.mode} mode (${messageOf(error)}). ` +
          'Ask the user to repair its sandbox, or to run the action in a terminal.',
      )
    }
  }
  // Fails early if the sandbox is broken, so that no one approves a run that cannot start.
  confine(['true'])
  return confine
}

/**
 * The modes limit only writing, but with bubblewrap a run gets an empty /tmp, and no script could
 * start if Node, ops or the repository is there. They stay readable, as with the other sandboxes.
 */
function keepingOwnFiles(argv: string[], root: string): string[] {
  const options = argv.slice(0, argv.indexOf('--'))
  const at = options.findIndex((word, index) => word === '--tmpfs' && argv[index + 1] === '/tmp')
  if (at === -1) return argv
  // The whole of node_modules, since ops needs the packages beside it.
  const installation = distFile('..').replace(/(?<=\/node_modules)\/.*/s, '')
  const binds = [process.execPath, installation, root]
    .filter((path) => path.startsWith('/tmp/'))
    .flatMap((path) => ['--ro-bind', path, path])
  // Before the workspace's own mount, which must stay writable.
  return argv.toSpliced(at + 2, 0, ...binds)
}
