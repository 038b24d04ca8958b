// Codex gives each command of its shell a PID namespace, no sockets, and some read-only folders.
import { expect, onTestFinished, vi } from 'vitest'
import { action, config, waitFor } from '../support/project.js'
import { clientTest, projectFor, startAgent } from './agent.js'
import { codex } from './real-clients.js'

vi.setConfig({ testTimeout: 180_000 })

const SERVICE = action(`agentTool: true, service: { ready: { log: 'up' } },
  command: 'echo up; exec sleep 120'`)
const LOOK = { '.ops/look.ts': action(`agentTool: true, effect: 'read', command: 'true'`) }
const toolset = (description: string) => ({
  '.ops/ops.config.ts': config(
    `toolsets: { a: { description: '${description}', actions: ['look'] } }`,
  ),
})

clientTest("a person's service and lock hold there, and its own service is warned of", async () => {
  const project = await projectFor(codex, {
    '.ops/web.ts': SERVICE,
    '.ops/api.ts': SERVICE,
    '.ops/alone.ts': action(`agentTool: true, exclusive: true,
      command: 'echo in >> order; until [ -e go ]; do sleep 0.1; done; echo out >> order'`),
    '.ops/node.ts': action('agentTool: true, run: async ({ $ }) => (await $`node -p 6*7`).stdout'),
  })
  await project.ops(['service', 'start', 'web'])
  onTestFinished(async () => void (await project.ops(['service', 'stop', '--all'])))
  const agent = await startAgent(codex, project)

  expect(await agent.shell('.ops/ops service list')).toMatch(/web +ready/)
  expect(await agent.shell('.ops/ops call api')).toContain('ends with this command')
  expect(await agent.call('api')).toContain('It runs until')
  expect((await project.ops(['audit'])).stdout).toMatch(/api .*never ended[^]*web .*running/)
  expect(await agent.shell('.ops/ops call node')).toContain('"data":"42\\n"')

  project.start(['run', 'alone'])
  await waitFor(() => project.exists('order'))
  await agent.shell('.ops/ops run alone 2>&1 | while read -r line; do touch go; done')
  expect(project.read('order')).toBe('in\nout\nin\nout\n')
})

clientTest('what the sandbox forbids is put down to it', async () => {
  const project = await projectFor(codex, {
    ...LOOK,
    ...toolset('Before.'),
    '.env': 'A=1\n',
    '.ops/dotenv.ts': action(`agentTool: true, envFile: '.env', command: 'true'`),
  })
  const args = ['exec', '--trust', '--sandbox', 'read-only', 'go']
  const reading = await startAgent(codex, project, { args })
  expect(await reading.shell('.ops/ops call look')).toMatch(/audit log.*whose sandbox/)
  expect(await reading.call('look')).toContain('"ok":true')
  await reading.finish()

  project.write({
    '.codex/config.toml': `default_permissions = "team"
${project.read('.codex/config.toml')}
[permissions.team]
extends = ":workspace"
filesystem.":workspace_roots".".env" = "deny"
`,
  })
  const agent = await startAgent(codex, project)
  expect(await agent.shell('.ops/ops call dotenv')).toMatch(/UNAVAILABLE.*\.env.*whose sandbox/)
  project.write(toolset('After.'))
  expect(await agent.shell('.ops/ops gen')).toMatch(/SKILL\.md.*whose sandbox/)
})

clientTest('with no sandbox, codex exec is still no person who said no', async () => {
  const project = await projectFor(codex, {
    '.ops/publish.ts': action(`agentTool: true, confirm: true, command: 'true'`),
  })
  const args = ['exec', '--trust', '--sandbox', 'danger-full-access', 'go']
  const agent = await startAgent(codex, project, { args })
  expect(await agent.call('publish')).toContain('CONFIRMATION_REQUIRED')
})
