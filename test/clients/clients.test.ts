import { describe, expect } from 'vitest'
import { approve } from '../api/requests/support.js'
import { action, isAlive, waitFor } from '../support/project.js'
import { clientTest, projectFor, startAgent } from './agent.js'
import { codex, gemini, opencode } from './real-clients.js'

const FILES = {
  '.ops/greet.ts': action(`agentTool: true, secrets: ['NPM_TOKEN'],
    inputs: { times: { type: 'integer', description: 'How often', default: 2 } },
    command: 'echo "greeted $INPUT_TIMES times, \${#NPM_TOKEN}, $SSH_AUTH_SOCK"'`),
  '.ops/publish.ts': action(
    `agentTool: true, confirm: true, command: 'echo out | tee -a published'`,
  ),
  '.ops/deploy.ts': action(`confirm: true, command: 'touch deployed'`),
  '.ops/wait.ts': action(`agentTool: true, command: 'echo $$ > pid; exec sleep 60'`),
}
const env = { NPM_TOKEN: 'made-up-token', SSH_AUTH_SOCK: 'no-socket' }

describe.each([codex, gemini, opencode])('$name', { timeout: 180_000 }, (client) => {
  clientTest('lists, calls, requests and cancels, and its shell approves nothing', async () => {
    const project = await projectFor(client, FILES)
    const agent = await startAgent(client, project, { env })

    const tools = Object.fromEntries(agent.tools().map((tool) => [tool.name, tool]))
    expect(Object.keys(tools).sort()).toEqual(['greet', 'publish', 'run_logs', 'wait'])
    expect(tools.greet.parameters.properties.times.description).toContain('Default: 2.')

    const greeting = await agent.call('greet', { times: 3 })
    expect(greeting.match(/greeted [^\\]*/g)).toEqual(['greeted 3 times, 13, no-socket'])

    expect(await agent.shell('.ops/ops run deploy --yes')).toMatch(/shows that this is an agent's/)
    expect(project.exists('deployed')).toBe(false)
    expect(project.audit().at(-1)).toMatchObject({ event: 'refused', agentClient: client.name })

    const [, request] = /ops approve ([\w-]+)/.exec(await agent.call('publish'))
    expect(await agent.shell(`.ops/ops approve ${request}`)).toMatch(
      /shows that this is an agent's/,
    )
    expect(project.exists('published')).toBe(false)
    expect((await approve(project, request)).code).toBe(0)
    expect(await agent.call('publish')).toMatch(/"ok":true.*"data":"out\\n"/)
    expect(project.read('published')).toBe('out\n')

    agent.begin('wait')
    await waitFor(() => project.exists('pid') && project.read('pid'))
    agent.interrupt()
    await waitFor(() => project.audit().at(-1).event === 'end')
    expect(project.audit().at(-1)).toMatchObject({ actionId: 'wait', errorCode: 'CANCELLED' })
    expect(isAlive(project.read('pid'))).toBe(false)
  })
})
