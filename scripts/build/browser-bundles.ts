import { readFileSync } from 'node:fs'
import { build, type BuildOptions } from 'esbuild'

const browser = {
  bundle: true,
  minify: true,
  metafile: true,
  // The first with light-dark(), which the stylesheet needs.
  target: ['chrome123', 'firefox120', 'safari17.5'],
} satisfies BuildOptions

/** Resolves to the paths of the modules that were bundled. */
export async function bundleForBrowsers(): Promise<string[]> {
  const { metafile } = await build({
    ...browser,
    format: 'esm',
    outdir: 'dist/panel',
    entryPoints: [
      { in: 'tools/surfaces/panel/client/standalone.ts', out: 'client' },
      { in: 'tools/surfaces/panel/client/panel.css', out: 'client' },
    ],
  })
  await buildHarnessClient()
  return Object.keys(metafile.inputs)
}

/** The Ops tab as dsh loads it: one classic script in the plugin's package, styles included. */
async function buildHarnessClient(): Promise<void> {
  const { name } = JSON.parse(readFileSync('harness/package.json', 'utf8')) as { name: string }
  await build({
    ...browser,
    format: 'iife',
    outfile: 'harness/client.js',
    loader: { '.css': 'text' },
    stdin: {
      resolveDir: '.',
      contents: `
        import panelCss from './dist/panel/client.css'
        import css from './tools/surfaces/harness/client/harness.css'
        import { clientPlugin } from './tools/surfaces/harness/client/plugin.ts'
        import { mountPanel } from './tools/surfaces/panel/client/mount.tsx'
        window.__ModuleLoader__.load({
          id: ${JSON.stringify(name)},
          factory: (load) =>
            clientPlugin(load('react'), document, css, { mount: mountPanel, css: panelCss }),
        })`,
    },
  })
}
