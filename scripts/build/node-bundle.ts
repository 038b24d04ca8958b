// Bundles all that runs in Node as one graph of CommonJS files: each module is in exactly one file,
// and each lazy import() starts a file of its own.
import { writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { build, type OutputChunk, type OutputOptions, type RolldownOutput } from 'rolldown'
import { groupByStart } from './chunks.js'
import {
  assertLazily,
  exportPlainly,
  importThroughModule,
  keepApart,
  layOutHelpLazily,
  requireLateFilesLazily,
  requireNodeLazily,
} from './plugins.js'

/** What Node, or a call of `distFile`, finds by name. Each becomes `dist/<name>.cjs`. */
const ENTRY_POINTS = {
  'ops-cli': 'tools/surfaces/cli/main.ts',
  worker: 'tools/process/worker/main.ts',
  loader: 'tools/process/loader/main.ts',
  'project-code': 'tools/process/loader/project/main.ts',
  github: 'tools/github/client.ts',
  'whole-output': 'tools/process/whole-output.ts',
  'audit-indexer': 'tools/state/audit/index/indexer.ts',
  unbash: 'unbash',
}

/** These also get `dist/<name>.js`, an ES module with the same exports. */
const IMPORTED_ENTRY_POINTS = {
  index: 'tools/index.ts',
  testing: 'tools/testing.ts',
  harness: 'tools/surfaces/harness/plugin/main.ts',
  hooks: 'tools/process/loader/hooks.ts',
  'script-format': 'tools/process/loader/script-format.ts',
  supervisor: 'tools/run/supervisor.ts',
  reaper: 'tools/process/reaper.ts',
}

/** Where `ops run` starts, in each of its processes. What these import is kept in few files. */
const STARTS = {
  cli: ENTRY_POINTS['ops-cli'],
  runCommand: 'tools/surfaces/cli/commands/run.ts',
  hook: 'tools/surfaces/hooks/run.ts',
  worker: ENTRY_POINTS.worker,
  api: IMPORTED_ENTRY_POINTS.index,
  loader: ENTRY_POINTS.loader,
}

const COMPILE_CACHE = 'tools/process/compile-cache/main.ts'

const output = {
  dir: 'dist',
  format: 'cjs',
  strict: true,
  entryFileNames: '[name].cjs',
  chunkFileNames: '[name]-[hash].cjs',
  comments: false,
  // Shorter names load sooner. Those of functions stay, and so do the lines, for a stack trace. One
  // character beyond ASCII would make V8 decode a whole file, and hold it at twice the size.
  minify: {
    compress: false,
    mangle: { keepNames: true },
    codegen: { removeWhitespace: false, asciiOnly: true },
  },
  sourcemap: true,
  sourcemapExcludeSources: true,
  // Inside dist/, which is how a mapped stack frame is told from one of the user's.
  sourcemapPathTransform: (path) => path.replace(/^(\.\.\/)+/, 'source/'),
} satisfies OutputOptions

/** Resolves to the paths of the modules that were bundled. */
export async function bundleForNode(constants: Record<string, string>): Promise<string[]> {
  const define = Object.fromEntries(
    Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]),
  )
  // yargs names it for a feature that ops does not use, and CommonJS has none.
  define['import.meta.resolve'] = 'undefined'
  const common = { platform: 'node', transform: { target: 'node20.19', define } } as const
  const bundles = await Promise.all([
    build({ ...common, input: { 'compile-cache': COMPILE_CACHE }, output }),
    build({
      ...common,
      input: { ...ENTRY_POINTS, ...IMPORTED_ENTRY_POINTS },
      // Left as a warning, a missing package would fail only on a user's machine.
      onLog: (level, log, report) =>
        report(log.code === 'UNRESOLVED_IMPORT' ? 'error' : level, log),
      // Scripts share zx with us, and tsx starts its own files.
      external: /^(zx|tsx)($|\/)/,
      // Its main entry is UMD, whose requires a bundler cannot follow.
      resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
      // `groupByStart` needs this. No file may take code from an entry point, since requiring one
      // starts its program: a test holds that.
      preserveEntrySignatures: 'allow-extension',
      plugins: [
        keepApart(resolve(COMPILE_CACHE), './compile-cache.cjs'),
        layOutHelpLazily,
        assertLazily,
        importThroughModule,
        requireNodeLazily,
        requireLateFilesLazily,
        exportPlainly,
      ],
      output: { ...output, codeSplitting: groupByStart(STARTS) },
    }),
  ])
  const chunks = bundles.flatMap(chunksOf)
  for (const chunk of chunks) {
    if (chunk.isEntry && chunk.name in IMPORTED_ENTRY_POINTS) writeEsModule(chunk)
  }
  return chunks.flatMap((chunk) => chunk.moduleIds)
}

function chunksOf(bundle: RolldownOutput): OutputChunk[] {
  return bundle.output.filter((file) => file.type === 'chunk')
}

function writeEsModule({ name, fileName, exports }: OutputChunk): void {
  const lines = [
    "import { createRequire } from 'node:module'",
    'const require = createRequire(import.meta.url)',
    "const { requireCompiled } = require('./compile-cache.cjs')",
    `export const { ${exports.join(', ')} } = requireCompiled(require.resolve('./${fileName}'))`,
  ]
  writeFileSync(`dist/${name}.js`, `${lines.join('\n')}\n`)
}
