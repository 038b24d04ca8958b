import { isBuiltin } from 'node:module'
import { dirname, resolve } from 'node:path'
import type { Plugin } from 'rolldown'
import { Visitor } from 'rolldown/utils'

const LAZY = '\0lazy:'
// As long as the keyword that it replaces, so that the source map stays right.
const IMPORT = '$mport'

/** Leaves the module `source` out of the bundle, which finds it at `specifier`. */
export function keepApart(source: string, specifier: string): Plugin {
  return {
    name: 'keep-apart',
    resolveId: {
      filter: { id: /\/main\.js$/ },
      handler: (path, importer = '') =>
        resolve(dirname(importer), path).replace(/\.js$/, '.ts') === source
          ? { id: specifier, external: true }
          : undefined,
    },
  }
}

/** yargs measures text only to lay out help, but loading the means takes longer than all else. */
export const layOutHelpLazily: Plugin = {
  name: 'lay-out-help-lazily',
  resolveId: {
    filter: { id: /^(cliui|string-width)$/ },
    async handler(name, importer) {
      if (!importer?.includes('/node_modules/yargs/')) return undefined
      const resolved = await this.resolve(name, importer)
      return resolved && LAZY + resolved.id
    },
  },
  load: {
    filter: { id: new RegExp(`^${LAZY}`) },
    // The bundler leaves a module that is required unevaluated until the call.
    // `require` gives cliui's function itself, and string-width's as `default`.
    handler: (id) => `export default (...args) => {
      const loaded = require(${JSON.stringify(id.slice(LAZY.length))})
      return (loaded.default ?? loaded)(...args)
    }`,
  },
}

/** Code from the compile cache cannot use import(), and is given `module.importModule` for it. */
export const importThroughModule: Plugin = {
  name: 'import-through-module',
  renderChunk: {
    filter: { code: /\bimport\(/ },
    handler(original) {
      let code = original
      new Visitor({
        ImportExpression({ start }) {
          code = code.slice(0, start) + IMPORT + code.slice(start + IMPORT.length)
        },
      }).visit(this.parse(original))
      const helper = `function ${IMPORT}(specifier, options) {
  return module.importModule ? module.importModule(specifier, options) : import(specifier, options);
}`
      return code === original ? undefined : { code: `${code}\n${helper}`, map: null }
    },
  },
}

/**
 * Loads each of Node's own modules when it is first used, not with the file that imports it. A Node
 * without a start-up snapshot compiles them from source, at up to 10 ms each. `require` would pass
 * through the loader's hooks, which use these modules themselves.
 */
export const requireNodeLazily: Plugin = {
  name: 'require-node-lazily',
  renderChunk(original) {
    const code = original.replace(
      /^let ([\w$]+) = require\("([\w:/]+)"\);$/gm,
      (line, name: string, specifier: string) =>
        // A default or namespace import copies the module's keys at once.
        isBuiltin(specifier) && !original.includes(`\n${name} = `)
          ? `let ${name} = new Proxy({}, { get: (_, key) => (${name} = process.getBuiltinModule("${specifier}"))[key] });`
          : line,
    )
    // Every line stays where it was, so the source map holds.
    return { code, map: null }
  },
}

/** Loads each file named `late-*` when one of its exports is first read. */
export const requireLateFilesLazily: Plugin = {
  name: 'require-late-files-lazily',
  renderChunk(original) {
    const code = original.replace(
      /^(?:const ([\w$]+) = )?require\("\.(\/late-[^"]+)"\);$/gm,
      (_, name: string | undefined, file: string) =>
        name
          ? `let ${name} = require("./compile-cache.cjs").requireLater(__dirname + "${file}", (loaded) => ${name} = loaded);`
          : '',
    )
    // Every line stays where it was, so the source map holds.
    return { code, map: null }
  },
}

/** The bundler exports everything through a getter, which only what is assigned again needs. */
export const exportPlainly: Plugin = {
  name: 'export-plainly',
  renderChunk(original) {
    const declarations = original.matchAll(/^(?:const|function\*?|async function\*?) ([\w$]+)/gm)
    const constant = new Set([...declarations].map(([, name]) => name))
    const code = original.replace(
      /^Object\.defineProperty\(exports, ['"]([\w$]+)['"], \{\s+enumerable: true,\s+get: function ?\(\) \{\s+return ([\w$]+);\s+\}\s+\}\);$/gm,
      (getter, key: string, name: string) =>
        constant.has(name) ? `exports.${key} = ${name};` : getter,
    )
    // The exports end the file, so the source map holds.
    return { code, map: null }
  },
}

/** yargs loads `assert` for two comparisons. With these in their place, only a failure loads it. */
export const assertLazily: Plugin = {
  name: 'assert-lazily',
  transform: {
    filter: { id: /\/yargs\/lib\/platform-shims\/esm\.mjs$/ },
    handler: (code) => ({
      code: code.replace(
        "import { notStrictEqual, strictEqual } from 'assert'",
        ['notStrictEqual', 'strictEqual']
          .map((name) => {
            const fails = `${name === 'strictEqual' ? '!' : ''}Object.is(a, b)`
            return `const ${name} = (a, b, text) => { if (${fails}) process.getBuiltinModule('assert').${name}(a, b, text) };`
          })
          .join(' '),
      ),
      map: null,
    }),
  },
}
