// Bundles the package into dist/. Start-up time is the reason: Node spends longer finding and
// reading the many files of yargs or ajv than ops spends on a whole run.
import { createHash } from 'node:crypto'
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { build, type BuildOptions, type Plugin } from 'esbuild'
import { writeDeclarations } from './declarations.js'
import { buildHarnessClient } from './harness-client.js'
import { licenceNotices } from './licence-notices.js'
import { leaveOutLazyImports, precompile, PRECOMPILED } from './start-up-bundle.js'

const manifest = JSON.parse(readFileSync('package.json', 'utf8')) as { version: string }

const common = {
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  format: 'esm',
  outdir: 'dist',
  metafile: true,
  // Scripts share zx with us, and tsx starts its own files.
  external: ['zx', 'tsx'],
  // Its main entry is UMD, whose requires a bundler cannot follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  define: {
    __filename: 'import.meta.filename',
    BUILD_ID: JSON.stringify(sourceHash()),
    VERSION: JSON.stringify(manifest.version),
  },
  // Bundled CommonJS packages still use __filename, and require Node's own modules.
  banner: {
    js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);",
  },
} satisfies BuildOptions

const browser = {
  bundle: true,
  minify: true,
  metafile: true,
  // The first with light-dark(), which the stylesheet needs.
  target: ['chrome123', 'firefox120', 'safari17.5'],
} satisfies BuildOptions

/** yargs measures text only to lay out help, but loading the means takes longer than all else. */
const layOutHelpLazily: Plugin = {
  name: 'lay-out-help-lazily',
  setup(bundler) {
    bundler.onResolve({ filter: /^(cliui|string-width)$/ }, ({ path, importer }) =>
      importer.includes('/node_modules/yargs/') ? { path, namespace: 'lazy' } : undefined,
    )
    bundler.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      contents: `
        const load = () => process.getBuiltinModule('module').createRequire(import.meta.url)('./${path}.cjs')
        export default (...args) => load().default(...args)`,
    }))
  },
}

const fromYargs = createRequire(import.meta.resolve('yargs'))
rmSync('dist', { recursive: true, force: true })
const declarations = writeDeclarations()
const lazyParts: Record<string, string> = {}
const startUp = await Promise.all([
  build({
    ...common,
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    define: { ...common.define, __filename: '__filename', 'import.meta.url': 'importMetaUrl' },
    banner: {
      js: "'use strict'; const importMetaUrl = require('node:url').pathToFileURL(__filename).href;",
    },
    plugins: [layOutHelpLazily, leaveOutLazyImports(lazyParts)],
    entryPoints: PRECOMPILED,
  }),
  build({
    ...common,
    plugins: [leaveOutLazyImports(lazyParts)],
    entryPoints: { index: 'tools/index.ts' },
  }),
])
for (const name of Object.keys(PRECOMPILED)) precompile(`dist/${name}.cjs`)
const results = await Promise.all([
  build({
    ...common,
    splitting: true,
    entryPoints: {
      ...lazyParts,
      supervisor: 'tools/run/services/supervisor.ts',
      harness: 'tools/surfaces/harness/plugin/main.ts',
      testing: 'tools/testing.ts',
    },
  }),
  // One file each, since they start on every run.
  build({
    ...common,
    entryPoints: {
      worker: 'tools/process/worker/main.ts',
      loader: 'tools/process/loader/main.ts',
      hooks: 'tools/process/loader/hooks.ts',
      'script-format': 'tools/process/loader/script-format.ts',
      reaper: 'tools/process/reaper.ts',
    },
  }),
  build({
    ...common,
    format: 'cjs',
    banner: {},
    define: {},
    outExtension: { '.js': '.cjs' },
    entryPoints: {
      github: 'tools/github/client.ts',
      cliui: fromYargs.resolve('cliui'),
      'string-width': fromYargs.resolve('string-width'),
    },
  }),
  build({
    ...browser,
    format: 'esm',
    outdir: 'dist/panel',
    entryPoints: [
      { in: 'tools/surfaces/panel/client/standalone.ts', out: 'client' },
      { in: 'tools/surfaces/panel/client/panel.css', out: 'client' },
    ],
  }),
])
await buildHarnessClient(browser)
writeFileSync(
  'dist/THIRD-PARTY-LICENSES.txt',
  licenceNotices([...startUp, ...results].map(({ metafile }) => metafile)),
)

await declarations

/** Caches made by one build mean nothing to another. */
function sourceHash(): string {
  const hash = createHash('sha256').update(readFileSync('package.json'))
  const entries = readdirSync('tools', { recursive: true, withFileTypes: true })
  const files = entries
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
  for (const file of files.sort()) hash.update(readFileSync(file))
  return hash.digest('hex')
}
