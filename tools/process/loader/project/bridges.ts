// Small generated modules, through which an ES module gets what it would have as CommonJS.
import { dirname } from 'node:path'
import { fileURLToPath } from 'node:url'

const json = JSON.stringify

export interface Bridge {
  url: string
  names: readonly string[]
  /** Load it with `require`, which compiles TypeScript as CommonJS. */
  isRequired: boolean
  /** Take `exports.default` of a compiled ES module for its default, as TypeScript does. */
  unwrapsDefault: boolean
}

/** Node gives a CommonJS module only the named exports that it can see in its text. */
export function bridgeTo({ url, names, isRequired, unwrapsDefault }: Bridge): string {
  const load = isRequired
    ? `import { createRequire } from 'node:module'
       const seen = {}, all = createRequire(${json(url)})(${json(fileURLToPath(url))})`
    : `import * as seen from ${json(url)}; export * from ${json(url)}; const all = seen.default`
  const exports = [...new Set(names)]
    .filter((name) => name !== 'default')
    .map(
      (name, index) =>
        `const value${index} = Object.hasOwn(seen, ${json(name)}) ? seen[${json(name)}] : all?.[${json(name)}]
         export { value${index} as ${json(name)} }`,
    )
  const isWrapped = `${unwrapsDefault} && all?.__esModule && 'default' in all`
  return asUrl([load, ...exports, `export default ${isWrapped} ? all.default : all`].join('\n'))
}

/** The variables that CommonJS gives a file. */
export function variablesOf(file: string): string {
  return asUrl(`import { createRequire } from 'node:module'
    export const __filename = ${json(file)}, __dirname = ${json(dirname(file))}
    export const require = createRequire(__filename), exports = {}
    export const module = { id: __filename, filename: __filename, path: __dirname, exports, require }`)
}

function asUrl(code: string): string {
  return `data:text/javascript,${encodeURIComponent(code.replace(/^ +/gm, ''))}`
}
