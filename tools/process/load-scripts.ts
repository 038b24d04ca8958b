import { lastWord, nodeArgv, sendTo } from './node-child.js'
import type { Loaded, LoaderMessage, LoaderRequest } from './protocol.js'
import { Tree, type Environment } from './tree.js'

const IMPORT_SECONDS = 10
const ONLY_DEFINE = 'Move slow or endless work into run(): the top level only defines the action.'

/**
 * Imports scripts in a child process. Each script gets a result, even one that hangs or ends that
 * process.
 */
export async function loadScripts(
  files: readonly string[],
  root: string,
  env: Environment,
): Promise<Loaded[]> {
  const answers: Loaded[] = []
  while (answers.length < files.length) {
    answers.push(...(await loadUntilStuck(files.slice(answers.length), root, env)))
  }
  return answers
}

/**
 * Returns a result for at least one file. If a script stops the loader, the last result is that
 * script's error.
 */
async function loadUntilStuck(files: string[], root: string, env: Environment): Promise<Loaded[]> {
  const answers: Loaded[] = []
  const loader = new Tree({ argv: nodeArgv('loader'), cwd: root, env, messages: true })
  let lastError = ''
  let hung = false
  let timer: NodeJS.Timeout | undefined

  loader.onOutput((stream, chunk) => {
    if (stream === 'stderr') lastError = (lastError + chunk.toString()).slice(-2000)
  })
  loader.child.on('message', (message: LoaderMessage) => {
    if (hung) return
    if (message.type === 'loaded') answers.push(message.loaded)
    clearTimeout(timer)
    timer = setTimeout(() => {
      hung = true
      void loader.stop('SIGKILL')
    }, IMPORT_SECONDS * 1000)
  })
  sendTo(loader, { files } satisfies LoaderRequest)

  const exit = await lastWord(loader)
  clearTimeout(timer)
  await loader.stop('SIGKILL')
  await loader.release()

  if (answers.length === files.length) return answers
  const cause = exit.error?.message ?? exit.signal ?? `exit code ${exit.code}`
  const message = hung
    ? `is still being imported after ${IMPORT_SECONDS} s. ${ONLY_DEFINE}`
    : `ended the process that imports it (${cause}). ${ONLY_DEFINE} ${lastError}`.trim()
  return [...answers, { faults: [{ message }] }]
}
