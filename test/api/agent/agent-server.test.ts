import { expect, onTestFinished, test, vi } from 'vitest'
import { serve, tool, YES } from '../../run/agent/serve.js'
import { action, config } from '../../support/project.js'

test('a secret among the inputs is in no question, refusal or fault', async () => {
  const { project, call, asked } = await serve({
    '.env': 'LICENCE=kilo-12345678',
    '.ops/it.ts': tool(`envFile: '.env', secrets: ['LICENCE'], confirm: true, command: 'true',
      inputs: { note: { type: 'text', description: 'd' }, n: { type: 'integer', description: 'd' } }`),
  })
  const faults = []
  const onInputFault = (_, fault) => faults.push(fault)
  const refusals = [
    await call('it', { note: 'kilo-12345678' }, { answer: 'unavailable' }),
    await call('it', { n: 'kilo-12345678' }, { onInputFault }),
  ]
  for (const told of [asked, faults, ...refusals, ...project.audit()]) {
    expect(JSON.stringify(told)).toContain('***')
    expect(JSON.stringify(told)).not.toContain('kilo-')
  }
})

test('no state or secret passes from one call to the next', async () => {
  vi.stubEnv('ONE_TOKEN', 'kilo-12345678')
  onTestFinished(() => vi.unstubAllEnvs())
  const { call } = await serve({
    '.ops/first.ts': tool(
      "secrets: ['ONE_TOKEN'], run() { globalThis.left = process.env.LEFT = process.env.ONE_TOKEN; return globalThis.left.length }",
    ),
    '.ops/next.ts': tool(
      "run: ({ $ }) => [globalThis.left, process.env.LEFT, $.sync`cat /proc/${process.pid}/environ || true`.stdout.includes('ONE_TOKEN')]",
    ),
  })
  expect((await call('first')).data).toBe(13)
  expect((await call('next')).data).toEqual([null, null, false])
})

test("run_logs pages through the whole log and data of the conversation's own runs", async () => {
  const { call, code } = await serve({
    '.ops/it.ts': tool(
      "run({ log }) { log('中\\x01'.repeat(20_000)); return Array(9000).fill('row') }",
    ),
  })
  const { runId } = await call('it')
  const readAll = async (part) => {
    let whole = ''
    for (let offset = 0; offset !== null;) {
      const page = await call('run_logs', { runId, offset, part })
      expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThan(32_000)
      whole += page.data.text
      offset = page.data.nextOffset
    }
    return whole
  }
  expect(await readAll('logs')).toBe(`${'中\x01'.repeat(20_000)}\n`)
  expect(JSON.parse(await readAll('data'))).toHaveLength(9000)
  expect([
    await code('run_logs', { runId }, { sessionId: 'another' }),
    await code('run_logs', { runId: '../audit' }),
  ]).toEqual(['DENIED', 'DENIED'])
})

test('a toolset limits what is listed and what can be called, and becomes a skill', async () => {
  const toolsets =
    "toolsets: { review: { description: 'Look: \"closely\"\\n---', instructions: '1. Call `look`.', actions: ['look'] } }"
  const files = {
    '.ops/look.ts': tool("command: 'true'"),
    '.ops/other.ts': tool("command: 'true'"),
    '.agents/skills/ops-mine/SKILL.md': 'mine',
  }
  const { project, server, code } = await serve(
    { ...files, '.ops/ops.config.ts': config(toolsets) },
    { toolset: 'review' },
  )
  expect((await server.tools()).map(({ spec }) => spec.name)).toEqual(['look', 'run_logs'])
  expect([server.instructions(), await code('look'), await code('other')]).toEqual([
    '1. Call `look`.',
    'ok',
    'DENIED',
  ])
  const skill = '.agents/skills/ops-review/SKILL.md'
  expect(project.read(skill)).toMatch(
    /^---\nname: ops-review\ndescription: "Look: \\"closely\\"\\n---"\n---\n[^]*1\. Call `look`/,
  )

  project.write({
    '.ops/ops.config.ts': config(
      "toolsets: { Bad: { description: 'd', actions: ['look'] }, ok: { description: 'd', actions: ['lok'] } }",
    ),
  })
  expect((await project.ops(['gen'])).stderr).toMatch(
    /"Bad" is not kebab-case[^]*"lok" is not an action. Did you mean "look"/,
  )
  project.remove('.ops/ops.config.ts')
  await project.ops(['gen'])
  expect([project.exists(skill), project.read('.agents/skills/ops-mine/SKILL.md')]).toEqual([
    false,
    'mine',
  ])
})

test('a click inside the host is confirmed if an agent could not have run it', async () => {
  const { code } = await serve({
    '.ops/open.ts': tool("command: 'true'"),
    '.ops/private.ts': action("command: 'true'"),
    '.ops/clicks-only.ts': tool("callers: ['panel'], command: 'true'"),
    '.ops/reaches.ts': tool("needs: ['clicks-only'], command: 'true'"),
  })
  const caller = 'panel'
  expect([
    await code('open', {}, { caller }),
    await code('private', {}, { caller }),
    await code('private', {}, { caller, ...YES }),
    await code('reaches', {}, { caller }),
  ]).toEqual(['ok', 'CONFIRMATION_REQUIRED', 'ok', 'CONFIRMATION_REQUIRED'])
})
