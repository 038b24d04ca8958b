import * as nodeModule from 'node:module'
import type { MessagePort } from 'node:worker_threads'
import { distUrl } from '../installation.js'
import * as hooks from './hooks.js'
import { installRequireHooks } from './require-hooks.js'
import * as scriptFormat from './script-format.js'
import { hasSoundSyncHooks } from './sync-hooks.js'

type RegisterHooks = (hooks: object) => void

/**
 * Lets this process import scripts. What it loads is reported to `port`, if there is one.
 * `upcoming` has the URLs that it is about to import.
 */
export async function registerTsx(port?: MessagePort, upcoming?: string[]): Promise<void> {
  // ops has its own cache, and a pinned server may use none that is on disk.
  process.env.TSX_DISABLE_CACHE = '1'
  // In both ways, the last hook to be registered runs first.
  const { registerHooks } = nodeModule as { registerHooks?: RegisterHooks }
  if (registerHooks && hasSoundSyncHooks(process.versions.node)) {
    await inThisThread(registerHooks, port)
  } else {
    inHooksThread(port, upcoming)
  }
  installRequireHooks()
  delete process.env.TSX_DISABLE_CACHE
}

async function inThisThread(registerHooks: RegisterHooks, port?: MessagePort): Promise<void> {
  const tsx = await import('tsx/esm/api')
  registerHooks({ resolve: scriptFormat.resolve, load: scriptFormat.load })
  tsx.register({ tsconfig: false })
  hooks.initialize({ port })
  registerHooks({ resolve: hooks.resolve, load: hooks.load })
}

/** For an earlier Node. tsx's own `register` would load all of tsx in this thread too, for nothing. */
function inHooksThread(port?: MessagePort, upcoming?: string[]): void {
  process.setSourceMapsEnabled(true)
  nodeModule.register('./script-format.js', distUrl())
  nodeModule.register('tsx/esm', distUrl(), { data: { tsconfig: false } })
  nodeModule.register('./hooks.js', distUrl(), {
    data: { port, upcoming },
    transferList: port ? [port] : [],
  })
}
