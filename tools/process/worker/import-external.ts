import { createRequire } from 'node:module'
import { fileURLToPath } from 'node:url'
import { requireCompiled } from '../compile-cache/main.js'
import { apiUrl } from '../installation.js'

type Namespace = Record<string, unknown>

/**
 * A module that is not the user's. Our API and zx only pass on what a CommonJS file beside them
 * exports. Requiring that file uses the compile cache, and spares the start of Node's ES loader.
 */
export async function importExternal(url: string): Promise<Namespace> {
  const twin = url.startsWith('file:') ? fileURLToPath(url).replace(/\.js$/, '.cjs') : ''
  return (
    url === apiUrl() || isOurZx(twin) ? requireCompiled(twin) : await import(url)
  ) as Namespace
}

function isOurZx(file: string): boolean {
  if (!file.includes('/zx/')) return false
  const require = createRequire(import.meta.url)
  return ['zx', 'zx/core'].some((name) => require.resolve(name) === file)
}
