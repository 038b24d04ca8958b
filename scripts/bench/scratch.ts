import { execFileSync } from 'node:child_process'
import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { command } from './measure.js'

const TSX = resolve('node_modules/tsx/dist/cli.mjs')

const parent = mkdtempSync(join(tmpdir(), 'ops-bench-'))
process.on('exit', () => rmSync(parent, { recursive: true, force: true }))

/** The package as a user gets it. */
export const INSTALLED = installTarball()
export const OPS_BIN = join(INSTALLED, 'bin/ops.js')
export const OPS = [process.execPath, OPS_BIN]

function installTarball(): string {
  const folder = scratch({ 'package.json': '{}' })
  // The stress tests also run it as another user.
  chmodSync(folder, 0o755)
  const npm = (...args: string[]): unknown =>
    execFileSync('npm', [...args, '--ignore-scripts', '--loglevel=error'])
  npm('pack', '--pack-destination', folder)
  const tarball = readdirSync(folder).find((name) => name.endsWith('.tgz')) ?? ''
  npm('install', '--prefix', folder, '--no-audit', '--no-fund', join(folder, tarball))
  return join(folder, 'node_modules/ops-as-code')
}

export function scratch(files: Record<string, string>): string {
  const root = mkdtempSync(join(parent, 'repo-'))
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, file)), { recursive: true })
    writeFileSync(join(root, file), content)
  }
  return root
}

export function script(fields: string, define = 'defineAction'): string {
  return `import { ${define} } from 'ops-as-code'
export default ${define}({ description: 'Does nothing much. Returns what it printed.', ${fields} })\n`
}

/** Different scripts of an ordinary size, each with inputs and a zx body. */
export function manyScripts(count: number): Record<string, string> {
  const entries = Array.from({ length: count }, (_, index): [string, string] => [
    `.ops/action-${index}.ts`,
    script(`category: 'Group ${index % 10}', agentTool: ${index % 10 === 0},
      inputs: {
        ref: { type: 'string', description: 'Which ref', default: 'HEAD' },
        count: { type: 'integer', description: 'How many', default: ${index + 1}, minimum: 1 },
      },
      async run({ inputs, $ }) { return (await $\`git log -n \${inputs.count} \${inputs.ref}\`).lines() }`),
  ])
  return Object.fromEntries(entries)
}

const baselines = scratch({
  'package.json': JSON.stringify({ type: 'module', scripts: { nothing: 'true' } }),
  'script.ts': "import { $ } from 'zx'\nawait $`true`\n",
})
symlinkSync(resolve('node_modules'), join(baselines, 'node_modules'))

type Baseline = [name: string, time: () => number]

/** `env` may put another Node, with its npm, first on PATH. */
export function npmRun(env?: Record<string, string>): Baseline {
  return ['npm run -s', command(baselines, ['npm', 'run', '-s', 'nothing'], { env })]
}

export function tsxScript(node: string): Baseline {
  return ['tsx script.ts', command(baselines, [node, TSX, 'script.ts'])]
}

export const NPM_RUN = npmRun()
export const TSX_SCRIPT = tsxScript(process.execPath)
