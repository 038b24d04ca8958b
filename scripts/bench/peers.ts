// Other tools to measure against. They are no dependencies: each is installed when first needed.
import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { benchEnv, command } from './measure.js'
import { scratch } from './scratch.js'

export type Baseline = [name: string, time: () => number]

const PEERS = {
  just: { conda: 'just=1.48.1' },
  task: { conda: 'go-task=3.51.1' },
  mise: { npm: `@jdxcode/mise-${process.platform}-${process.arch}@2026.9.15` },
  lefthook: { conda: 'lefthook=2.1.4' },
  wireit: { npm: 'wireit@0.15.0' },
  'node-22': { conda: 'nodejs=22.22.3' },
  'node-24': { conda: 'nodejs=24.16.0' },
}

/** The path of a peer's program, which has the name of its key unless `file` is given. */
export function peer(name: keyof typeof PEERS, file: string = name): string {
  const source = PEERS[name]
  const wanted = 'npm' in source ? source.npm : source.conda
  const folder = resolve('.peers', wanted.replace(/[/=]/g, '+'))
  const program = join(folder, 'npm' in source ? 'node_modules/.bin' : 'bin', file)
  const [installer, ...flags] =
    'npm' in source
      ? (['npm', 'install', '--no-save', '--ignore-scripts', '--loglevel=error'] as const)
      : (['micromamba', 'create', '--yes', '--quiet', '--channel=conda-forge'] as const)
  if (!existsSync(program)) {
    execFileSync(installer, [...flags, '--prefix', folder, wanted], {
      stdio: ['ignore', 'ignore', 'inherit'],
    })
  }
  return program
}

// Each of these times the task named `work`.

export function justRun(justfile: string): Baseline {
  return ['just', command(scratch({ justfile }), [peer('just'), 'work'])]
}

export function taskRun(tasks: object): Baseline {
  const root = scratch({ 'Taskfile.yml': JSON.stringify({ version: '3', tasks }) })
  return ['task', command(root, [peer('task'), 'work'])]
}

/** Offline, and apart from the user's own mise. */
export function miseRun(miseToml: string): Baseline {
  const root = scratch({ 'mise.toml': miseToml })
  const env = {
    MISE_OFFLINE: '1',
    MISE_TRUSTED_CONFIG_PATHS: root,
    ...Object.fromEntries(
      ['DATA', 'CACHE', 'STATE', 'CONFIG'].map((kind) => [`MISE_${kind}_DIR`, scratch({})]),
    ),
  }
  return ['mise', command(root, [peer('mise'), 'run', 'work'], { env })]
}

export function wireitManifest(wireit: object): string {
  const scripts = Object.fromEntries(Object.keys(wireit).map((name) => [name, 'wireit']))
  return JSON.stringify({ scripts, wireit })
}

/** Through `npm run`, the only way to start it. */
export function wireitRun(root: string): Baseline {
  const env = { PATH: `${dirname(peer('wireit'))}:${benchEnv.PATH}` }
  return ['wireit', command(root, ['npm', 'run', '-s', 'work'], { env })]
}
