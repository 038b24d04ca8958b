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
    handler: (id) =>
      `export default (...args) => require(${JSON.stringify(id.slice(LAZY.length))}).default(...args)`,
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
