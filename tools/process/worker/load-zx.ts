import { existsSync, realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import type * as Zx from 'zx/core'
import { requireCompiled } from '../compile-cache/main.js'

/**
 * zx takes `fs.promises` as it loads, for a `which` that few scripts call. Node then loads a dozen
 * modules of its own, so zx gets a stand-in that does so at the first use.
 */
export function loadZx(): typeof Zx {
  const fs = process.getBuiltinModule('node:fs')
  const promises = Object.getOwnPropertyDescriptor(fs, 'promises')!
  const standIn = new Proxy(
    {},
    { get: (_, key): unknown => Reflect.get(process.getBuiltinModule('node:fs/promises'), key) },
  )
  Object.defineProperty(fs, 'promises', { value: standIn })
  try {
    return requireCompiled(zxCoreFile()) as typeof Zx
  } finally {
    Object.defineProperty(fs, 'promises', promises)
  }
}

/** `resolve` reads a package's `exports` with the ES loader, which takes longer to start than zx. */
function zxCoreFile(): string {
  const { resolve } = createRequire(import.meta.filename)
  const files = resolve.paths('zx')?.map((folder) => `${folder}/zx/build/core.cjs`)
  const file = files?.find(existsSync)
  return file ? realpathSync.native(file) : resolve('zx/core')
}
