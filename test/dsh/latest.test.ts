// dsh 0.1.5 is not booted: of its packages, the tests have only the launcher.
import { cpSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { parse } from 'yaml'
import { testWith } from '../support/programs.js'
import { action, config, createProject, generatedProject, repository } from '../support/project.js'
import { openHarness, SLOW_START, testInBrowser } from './browser.js'

const launcher = join(repository, 'test/dsh/node_modules/.latest')
const test = testWith(existsSync(launcher), 'The launcher of dsh 0.1.5 comes from .ci/install.')

test('knows the launcher of dsh 0.1.5, and takes the standard preset from beside it', async () => {
  const project = await generatedProject({
    '.ops/greet.ts': action(`agentTool: true, command: 'echo hi',`),
    '.ops/ops.config.ts': config(`toolsets: { one: { description: 'Hi.', actions: ['greet'] } }`),
  })
  cpSync(launcher, project.path('node_modules/@deepseek-ai/dsh'), { recursive: true })
  const home = createProject()
  const install = () =>
    project.ops(['harness', 'install', '--toolset', 'one'], { env: { HOME: home.root, PATH: '' } })

  expect((await install()).stderr).toContain('dsh 0.1.5-rc.2 may have none')
  const presets = 'node_modules/@deepseek-ai/dsh-agent-presets/presets'
  project.write({ [`${presets}/standard/agent.cordis.yml`]: '- { id: shell, name: shell }\n' })
  expect(await install()).toMatchObject({ code: 0, stderr: '' })
  const rows = parse(home.read('.dsh/.agent-presets/ops-one/agent.cordis.yml'))
  expect(rows.map(({ id }) => id)).toEqual(['shell', 'ops'])
})

testInBrowser(
  'with the interfaces of dsh 0.1.5, the tab is behind the login and its runs are confined',
  async () => {
    const { page, url, project, button, type } = await openHarness(
      { '.ops/write.ts': action(`agentTool: true, command: 'touch written',`) },
      {
        env: { DSH_PERMISSION_MODE: 'read-only' },
        patch: [
          { insert: [{ id: 'like-latest', name: join(repository, 'test/dsh/like-latest.js') }] },
          { id: 'ops', inject: ['tools', 'likeLatest'] },
        ],
      },
    )
    await type('/ops --help')
    await page.getByRole('tab', { name: 'Ops' }).click()
    await page.getByText('not signed in to dsh').waitFor()

    await page.context().addCookies([{ url, name: 'signed-in', value: 'yes' }])
    await button('Run Write').click()
    await page
      .getByText(/read-only file system|permission denied|not permitted/i)
      .first()
      .waitFor()
    expect(project.exists('written')).toBe(false)
    expect(project.audit().at(-1)).toMatchObject({ caller: 'panel', confined: true })

    const post = (data, headers) => page.request.post(`${url}/api/ops/tab`, { data, headers })
    expect((await post('{}', { 'content-type': 'text/plain' })).status()).toBe(415)
    expect((await post({ payload: 1 })).status()).toBe(400)
  },
  SLOW_START,
)
