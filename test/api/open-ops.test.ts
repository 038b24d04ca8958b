import { expect, test } from 'vitest'
import { action, generatedProject, start } from '../support/project.js'

test('a program lists and runs actions as an agent, unless it says otherwise', async () => {
  const project = await generatedProject({
    '.ops/wipe.ts': action(
      "agentTool: true, confirm: 'Sure?', inputs: { n: { type: 'integer', description: 'd' } }, run: ({ inputs }) => inputs.n",
    ),
    '.ops/private.ts': action("command: 'true'"),
    'main.mjs': `import { openOps } from 'ops-as-code'
      const code = async (ops, ...call) => (await ops.invoke(...call)).error?.code ?? 'ok'
      const asked = []
      const answering = (answer) => openOps({ approve: (request) => (asked.push(request.question), answer) })
      console.log(JSON.stringify({
        listed: [(await openOps().list()).map(({ id }) => id), (await openOps({ caller: 'cli' }).list()).length],
        codes: [await code(openOps(), 'private'), await code(openOps({ caller: 'cli' }), 'private'), await code(openOps(), 'wipe'),
          await code(answering('yes'), 'wipe'), await code(answering(true), 'wipe', { n: 1 })],
        asked: asked.at(-1),
      }))`,
  })
  project.install()
  const { stdout, stderr } = await start(process.execPath, ['main.mjs'], { cwd: project.root }).done
  expect(stderr).toBe('')
  expect(JSON.parse(stdout)).toEqual({
    listed: [['wipe'], 2],
    codes: ['DENIED', 'ok', 'CONFIRMATION_REQUIRED', 'DENIED', 'ok'],
    asked: 'Wipe (wipe), effect: write\n  n: 1\nSure?',
  })
})

test('an approve function that throws refuses the call, and is recorded', async () => {
  const project = await generatedProject({
    '.ops/it.ts': action("agentTool: true, confirm: true, command: 'touch ran'"),
    'main.mjs': `import { openOps } from 'ops-as-code'
      console.log((await openOps({ approve() { throw new Error('no screen') } }).invoke('it')).error.message)`,
  })
  project.install()
  const { stdout } = await start(process.execPath, ['main.mjs'], { cwd: project.root }).done
  expect([stdout, project.exists('ran'), project.audit()[0].event]).toEqual([
    expect.stringContaining('no screen'),
    false,
    'refused',
  ])
})

test('calls that share a sessionId share its loop guards, also with "ops call"', async () => {
  const project = await generatedProject({
    '.ops/it.ts': action("agentTool: true, command: 'echo same'"),
    'main.mjs': `import { openOps } from 'ops-as-code'
      for (const sessionId of ['one', 'one', 'two', undefined, 'one']) {
        console.log((await openOps({ sessionId }).invoke('it')).error?.code ?? 'ok')
      }`,
  })
  project.install()
  const { stdout } = await start(process.execPath, ['main.mjs'], { cwd: project.root }).done
  expect(stdout.trim().split('\n')).toEqual(['ok', 'ok', 'ok', 'ok', 'LOOP_GUARD'])
  expect(project.audit().at(-1)).toMatchObject({ event: 'refused', sessionId: 'one' })
  const { error } = await project.call('it', {}, { env: { OPS_SESSION: 'one' } })
  expect(error.code).toBe('LOOP_GUARD')
})
