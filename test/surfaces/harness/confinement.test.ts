import { expect, onTestFinished, test } from 'vitest'
import { confinementOf } from '../../../tools/surfaces/harness/plugin/confinement.js'
import { createProject } from '../../support/project.js'

const sandboxPolicy = { resolve: () => ({ mode: 'read-only' }) }
const confinement = (services) => confinementOf({ get: (name) => services[name] }, '/repo')

function startedAs(version) {
  const manifest = JSON.stringify({ name: '@deepseek-ai/dsh', version })
  const dsh = createProject({ 'package.json': manifest, 'lib/bin.js': '' })
  const [before] = process.argv.splice(1, 1, dsh.path('lib/bin.js'))
  onTestFinished(() => void (process.argv[1] = before))
}

test('confines with a sandbox that answers later, and under a mode that it does not know', async () => {
  const confine = await confinement({
    sandboxPolicy: { resolve: async () => ({ mode: 'paranoid' }) },
    sandbox: { confine: async (argv, { mode }) => ({ argv: ['jail', mode, '--', ...argv] }) },
  })
  expect(confine(['ls', '-l'])).toEqual(['jail', 'paranoid', '--', 'ls', '-l'])
})

test.each([
  ['rejects', { sandboxPolicy, sandbox: { confine: () => Promise.reject(new Error('none')) } }],
  ['changes nothing', { sandboxPolicy, sandbox: { confine: (argv) => ({ argv }) } }],
  ['answers in another shape', { sandboxPolicy, sandbox: { confine: () => ({ command: 'x' }) } }],
  ['has no confine', { sandboxPolicy, sandbox: {} }],
  ['has no policy service', { sandbox: {} }],
  ['gives no policy', { sandboxPolicy: { resolve: () => undefined }, sandbox: {} }],
  ['is not found in a dsh of no known version', { loader: {} }],
])('refuses where the sandbox %s', async (_, services) => {
  await expect(confinement(services)).rejects.toMatchObject({ code: 'UNAVAILABLE' })
})

test('takes a profile without a sandbox at its word only in a version that it knows', async () => {
  startedAs('0.1.5-rc.2')
  expect(await confinement({ loader: {} })).toBeUndefined()
  startedAs('0.2.0')
  await expect(confinement({})).rejects.toThrow('no sandbox policy in this version')
})
