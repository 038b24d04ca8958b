import { compileCacheFolder } from './compile-cache/main.js'
import { distFile } from './installation.js'
import type { Exit, Tree } from './tree.js'

const NODE_FLAGS = ['--experimental-vm-modules', '--disable-warning=ExperimentalWarning']

/** The command line of one of the two programs in which user code runs. */
export function nodeArgv(program: 'loader' | 'worker'): string[] {
  const start = [distFile('compile-cache.cjs'), program, compileCacheFolder() ?? '']
  return [process.execPath, ...NODE_FLAGS, ...start]
}

export function sendTo(tree: Tree, message: object | string): void {
  // A failed send is ignored: the child has then ended, which its exit event reports.
  if (tree.child.connected) tree.child.send(message, () => {})
}

/** Resolves once the child has ended and its last message has been read. */
export async function lastWord(tree: Tree): Promise<Exit> {
  const exit = await tree.exited
  if (!exit.error && tree.child.connected) {
    await new Promise((resolve) => {
      // The wait is short, because a sandbox's own process holds the channel open as long as a
      // daemon in it lives.
      const timer = setTimeout(() => setImmediate(resolve), 200)
      tree.child.once('disconnect', () => resolve(clearTimeout(timer)))
    })
  }
  return exit
}
