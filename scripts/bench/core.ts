import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { command, compare, type Suite } from './measure.js'
import { manyScripts, NPM_RUN, OPS, scratch, script, TSX_SCRIPT } from './scratch.js'

export const core: Suite = async function* () {
  const root = catalogOf(200)
  yield await compare({
    work: 'ops gen, 200 scripts, cold',
    ours: coldGen(root),
    against: TSX_SCRIPT,
    target: 3,
  })
  yield await compare({
    work: 'ops gen --check, 200 scripts, warm',
    ours: command(root, [...OPS, 'gen', '--check']),
    against: TSX_SCRIPT,
    target: 1,
  })
  yield await compare({
    work: 'ops list, 1,000 actions, warm',
    ours: command(scratch(manyScripts(1000)), [...OPS, 'list']),
    against: NPM_RUN,
    target: 1.2,
  })
}

export const scale: Suite = async function* () {
  const [large, small] = [catalogOf(2000), catalogOf(200)]
  yield await compare({
    work: 'ops gen, 2,000 scripts, cold',
    ours: coldGen(large),
    against: ['200 scripts', coldGen(small)],
    target: 12,
    rounds: 3,
  })
  for (const words of [['gen', '--check'], ['list'], ['run', 'zx-nothing']]) {
    yield await compare({
      work: `ops ${words.join(' ')}, 2,000 scripts, warm`,
      ours: command(large, [...OPS, ...words]),
      against: ['200 scripts', command(small, [...OPS, ...words])],
      target: 12,
      rounds: 5,
    })
  }
}

export function catalogOf(count: number): string {
  return scratch({
    ...manyScripts(count - 2),
    '.ops/nothing.ts': script("command: 'true'"),
    '.ops/zx-nothing.ts': script('async run({ $ }) { await $`true` }'),
  })
}

function coldGen(root: string): () => number {
  return command(root, [...OPS, 'gen'], {
    env: { TSX_DISABLE_CACHE: '1' },
    prepare() {
      for (const path of ['.ops/.state', '.ops/generated', '.ops/README.md', 'README.md']) {
        rmSync(join(root, path), { recursive: true, force: true })
      }
    },
  })
}
