import { command, compare, type Suite } from './measure.js'
import { justRun, miseRun, taskRun, wireitManifest, wireitRun, type Baseline } from './peers.js'
import { OPS, scratch, script } from './scratch.js'

const WIDTH = 4

/** From each task to those that it needs. `work` is the last. */
type Graph = [name: string, needs: string[]][]

/** The same task, which runs `true`, in each runner. */
export const runners: Suite = async function* () {
  const root = scratch({ '.ops/work.ts': script("command: 'true'") })
  const ours = command(root, [...OPS, 'run', 'work'])
  for (const against of peersOn([['work', []]])) {
    yield await compare({ work: 'ops run, a command that does nothing', ours, against })
  }
}

export const workflow: Suite = async function* () {
  const twenty = opsOn(layers(20))
  for (const against of peersOn(layers(20))) {
    const target = against[0] === 'wireit' ? 0.35 : undefined
    const work = 'ops run, a workflow of 20 commands'
    yield await compare({ work, ours: twenty, against, target, rounds: 25 })
  }
  yield await compare({
    work: 'ops run, a workflow of 200 commands',
    ours: opsOn(layers(200)),
    against: ['20 commands', twenty],
    target: 12,
    rounds: 5,
  })
}

/** Rows of four, in which each task needs the whole row before its own. */
function layers(count: number): Graph {
  const names = Array.from({ length: count - 1 }, (_, index) => `step-${index}`)
  const rowBefore = (index: number): string[] => {
    const start = index - (index % WIDTH)
    return names.slice(Math.max(start - WIDTH, 0), start)
  }
  return [
    ...names.map((name, index): Graph[number] => [name, rowBefore(index)]),
    ['work', names.slice(-WIDTH)],
  ]
}

function opsOn(graph: Graph): () => number {
  const steps = Object.fromEntries(graph.map(([name, needs]) => [name, { uses: name, needs }]))
  const root = scratch({
    ...Object.fromEntries(graph.map(([name]) => [`.ops/${name}.ts`, script("command: 'true'")])),
    '.ops/all.ts': script(`steps: ${JSON.stringify(steps)}`, 'defineWorkflow'),
  })
  return command(root, [...OPS, 'run', 'all'])
}

function peersOn(graph: Graph): Baseline[] {
  const asText = (write: (name: string, needs: string[]) => string): string =>
    graph.map((task) => write(...task)).join('\n')
  const asObject = (write: (needs: string[]) => object): object =>
    Object.fromEntries(graph.map(([name, needs]) => [name, write(needs)]))

  const manifest = wireitManifest(asObject((dependencies) => ({ command: 'true', dependencies })))
  return [
    justRun(asText((name, needs) => `${name}: ${needs.join(' ')}\n  true\n`)),
    taskRun(asObject((deps) => ({ cmds: ['true'], deps, run: 'once' }))),
    miseRun(
      asText(
        (name, needs) => `[tasks.${name}]\nrun = "true"\ndepends = ${JSON.stringify(needs)}\n`,
      ),
    ),
    wireitRun(scratch({ 'package.json': manifest })),
  ]
}
