import { lastWord, nodeArgv, sendTo } from './node-child.js'
import type { Loaded, LoaderMessage, LoaderRequest } from './protocol.js'
import { Tree, type Environment } from './tree.js'

const IMPORT_SECONDS = 10
const ONLY_DEFINE = 'Move slow or endless work into run(): the top level only defines the action.'

/**
 * Imports scripts in a child process. Each script gets a result, even one that hangs or ends that
 * process. They go to `onLoaded` in order, while the next ones load.
 */
export async function loadScripts(
  files: readonly string[],
  root: string,
  env: Environment,
  onLoaded: (loaded: Loaded) => void,
): Promise<void> {
  for (let done = 0; done < files.length;) {
    done += await loadUntilStuck(files.slice(done), root, env, onLoaded)
  }
}

/**
 * Gives the number of results, which is at least one. If a script stops the loader, the last result
 * is that script's error.
 */
async function loadUntilStuck(
  files: string[],
  root: string,
  env: Environment,
  onLoaded: (loaded: Loaded) => void,
): Promise<number> {
  let count = 0
  const loader = new Tree({ argv: nodeArgv('loader'), cwd: root, env, messages: true })
  let lastError = ''
  let hung = false
  let timer: NodeJS.Timeout | undefined

  loader.onOutput((stream, chunk) => {
    if (stream === 'stderr') lastError = (lastError + chunk.toString()).slice(-2000)
  })
  loader.child.on('message', (message: LoaderMessage) => {
    if (hung) return
    if (message.type === 'loaded') {
      count++
      onLoaded(message.loaded)
    }
    clearTimeout(timer)
    const countBefore = count
    const giveUp = (): void => {
      hung = count === countBefore
      if (hung) void loader.stop('SIGKILL')
    }
    // `onLoaded` may have kept this process busy, so the channel is read once more first.
    timer = setTimeout(() => setImmediate(giveUp), IMPORT_SECONDS * 1000)
  })
  sendTo(loader, { files } satisfies LoaderRequest)

  const exit = await lastWord(loader)
  clearTimeout(timer)
  await loader.stop('SIGKILL')
  await loader.release()

  if (count === files.length) return count
  const cause = exit.error?.message ?? exit.signal ?? `exit code ${exit.code}`
  const message = hung
    ? `is still being imported after ${IMPORT_SECONDS} s. ${ONLY_DEFINE}`
    : `ended the process that imports it (${cause}). ${ONLY_DEFINE} ${lastError}`.trim()
  onLoaded({ faults: [{ message }] })
  return count + 1
}
