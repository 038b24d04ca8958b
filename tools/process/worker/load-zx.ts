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
    return requireCompiled(createRequire(import.meta.url).resolve('zx/core')) as typeof Zx
  } finally {
    Object.defineProperty(fs, 'promises', promises)
  }
}
