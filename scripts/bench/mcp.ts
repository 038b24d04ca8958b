import { setTimeout as sleep } from 'node:timers/promises'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { benchEnv, command, compare, type Row, type Suite } from './measure.js'
import { miseRun } from './peers.js'
import { CAN_INSPECT, openFiles, residentMegabytes, treeOf } from './processes.js'
import { OPS, scratch, script } from './scratch.js'

const PAUSE_MS = 500
const CALLS = 2000
// By then the heap has reached its working size. The stock of spare pipes is refilled every 24
// calls, so open files compare only at counts that are a multiple of 24 apart.
const WARM_UP_CALLS = 512

const TOOLS = {
  command: "command: 'true'",
  script: 'run() {}',
  zx: 'async run({ $ }) { await $`true` }',
}

interface Session {
  pid: number
  /** Gives the time that the call took. */
  call: (tool: string) => Promise<number>
  close: () => Promise<void>
}

export const mcp: Suite = async function* () {
  const [name, mise] = miseRun('[tasks.work]\nrun = "true"\n')
  const paused = (run: () => number | Promise<number>) => () => sleep(PAUSE_MS).then(run)
  const session = await openSession()
  try {
    for (const [tool, what, target] of [
      ['command', 'a command that does nothing', 0.8],
      ['script', 'a script that does nothing', 0.8],
      // It does more than mise's task: a script runs, and starts the command.
      ['zx', 'a zx script that runs `true`', 1],
    ] as const) {
      yield await compare({
        work: `MCP call, ${what}`,
        ours: paused(() => session.call(tool)),
        against: [name, paused(mise)],
        target,
      })
    }
  } finally {
    await session.close()
  }
}

export const mcpEndurance: Suite = async function* () {
  if (!CAN_INSPECT) return console.error('Skipped: what a server holds is read from /proc.')
  const session = await openSession()
  const holdingsAfter = async (calls: number) => {
    for (let done = 0; done < calls; done++) await session.call('command')
    await sleep(2 * PAUSE_MS)
    const { pid } = session
    return {
      'memory in MB': residentMegabytes(pid),
      'open files': openFiles(pid),
      processes: treeOf(pid).length,
    }
  }
  try {
    const early = await holdingsAfter(WARM_UP_CALLS)
    const late = await holdingsAfter(CALLS - WARM_UP_CALLS)
    for (const what of ['memory in MB', 'open files', 'processes'] as const) {
      yield {
        work: `MCP server after ${CALLS.toLocaleString('en')} calls, ${what}`,
        measured: late[what].toFixed(0),
        against: `after ${WARM_UP_CALLS}: ${early[what].toFixed(0)}`,
        value: late[what] / early[what],
        target: what === 'memory in MB' ? 1.1 : 1,
        unit: 'x',
      } satisfies Row
    }
  } finally {
    await session.close()
  }
}

async function openSession(): Promise<Session> {
  // Each call has inputs of its own, so that no loop guard fires.
  const shared = "agentTool: true, inputs: { serial: { type: 'integer', description: 'Any' } }"
  const root = scratch(
    Object.fromEntries(
      Object.entries(TOOLS).map(([id, body]) => [`.ops/${id}.ts`, script(`${shared}, ${body}`)]),
    ),
  )
  command(root, [...OPS, 'gen'])()
  const [program = '', ...args] = [...OPS, 'mcp']
  const env = benchEnv as Record<string, string>
  const transport = new StdioClientTransport({ command: program, args, cwd: root, env })
  const client = new Client({ name: 'bench', version: '1' })
  await client.connect(transport)
  let serial = 0
  return {
    pid: transport.pid ?? NaN,
    async call(name) {
      const start = performance.now()
      const result = await client.callTool({ name, arguments: { serial: serial++ } })
      if (result.isError) throw new Error(`${name} failed: ${JSON.stringify(result.content)}`)
      return performance.now() - start
    },
    close: () => client.close(),
  }
}
