import { once } from 'node:events'
import { join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { statOf } from '../base/files.js'
import { distFile } from '../process/installation.js'
import { AUDIT_FILE } from '../state/audit/record.js'

/** Less than this is indexed in a fraction of a second. */
const WORTH_A_THREAD_BYTES = 8 * 1024 ** 2

/** For a server: a question to a long log that has no index yet would block it for many seconds. */
export function indexAside(root: string): () => Promise<void> {
  let indexedBytes = 0
  let indexing = Promise.resolve()
  return () => {
    const bytes = statOf(join(root, AUDIT_FILE))?.size ?? 0
    if (Math.abs(bytes - indexedBytes) < WORTH_A_THREAD_BYTES) return indexing
    indexedBytes = bytes
    const thread = new Worker(distFile('audit-indexer.cjs'), { workerData: root })
    thread.unref()
    // What keeps the thread from reading the log is reported by the question that follows.
    const ignore = (): void => {}
    return (indexing = once(thread, 'exit').then(ignore, ignore))
  }
}
