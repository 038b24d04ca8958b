import { withoutSecrets } from '../../policy/secrets.js'
import { nodeArgv, sendTo } from '../../process/node-child.js'
import type { WarmUp } from '../../process/protocol.js'
import { Tree } from '../../process/tree.js'

/** A worker that is started before a call needs it. It has no secrets, and serves one run only. */
export class SpareWorker {
  private spare: Tree | undefined
  private closed = false

  constructor(private readonly root: string) {}

  take(): Tree | undefined {
    const { spare } = this
    this.spare = undefined
    if (spare?.child.connected) return spare.holdProcessOpen(true)
    void dismiss(spare)
    return undefined
  }

  refill(): void {
    if (this.spare || this.closed) return
    this.spare = new Tree({
      argv: nodeArgv('worker'),
      cwd: this.root,
      env: withoutSecrets(process.env),
      messages: true,
    }).holdProcessOpen(false)
    sendTo(this.spare, 'warm up' satisfies WarmUp)
  }

  async close(): Promise<void> {
    this.closed = true
    await dismiss(this.take())
  }
}

async function dismiss(worker: Tree | undefined): Promise<void> {
  void worker?.stop('SIGKILL')
  await worker?.release()
}
