import { execFileSync, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import * as http from 'node:http'
import * as https from 'node:https'
import type { AddressInfo } from 'node:net'
import { networkInterfaces } from 'node:os'
import { expect, onTestFinished, test } from 'vitest'
import { statusOf } from '../../../tools/run/services/url-status.js'
import { action, createProject } from '../../support/project.js'

const hasIpv6 = Object.values(networkInterfaces()).some((all) =>
  all?.some(({ address }) => address === '::1'),
)

async function listen(server: http.Server, host = '127.0.0.1') {
  await once(server.listen(0, host), 'listening')
  onTestFinished(() => void server.close())
  return (server.address() as AddressInfo).port
}

const status = (url: string) => statusOf(new URL(url), 10_000)

test('a URL is asked for a page, and a redirect is an answer', async () => {
  const port = await listen(
    http.createServer(({ url, headers }, reply) => {
      if (url === '/away') reply.writeHead(302, { location: '/away' }).end()
      else reply.writeHead(/text\/html.*\*\/\*/.test(headers.accept ?? '') ? 200 : 404).end()
    }),
  )
  expect(await status(`http://app.localhost:${port}/`)).toBe(200)
  expect(await status(`http://127.0.0.1:${port}/away`)).toBe(302)
})

test.skipIf(!hasIpv6)('localhost is found on ::1 too', async () => {
  const port = await listen(
    http.createServer((_, reply) => reply.end()),
    '::1',
  )
  expect(await status(`http://localhost:${port}/`)).toBe(200)
  expect(await status(`http://[::1]:${port}/`)).toBe(200)
})

test('a self-signed certificate on loopback is accepted', async () => {
  const project = createProject()
  const args = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=dev -keyout key -out cert'
  execFileSync('openssl', args.split(' '), { cwd: project.root, stdio: 'ignore' })
  const pair = { key: project.read('key'), cert: project.read('cert') }
  const port = await listen(https.createServer(pair, (_, reply) => reply.end()))
  expect(await status(`https://localhost:${port}/`)).toBe(200)
})

test('a proxy in the environment is not asked', async () => {
  const proxy = `http://127.0.0.1:${await listen(http.createServer((_, reply) => reply.writeHead(502).end()))}`
  const port = await listen(http.createServer((_, reply) => reply.end()))
  const project = createProject({
    '.ops/it.ts': action(
      `command: 'sleep 30', timeout: 3000, service: { ready: { url: 'http://localhost:${port}/' } }`,
    ),
  })
  const env = { http_proxy: proxy, HTTP_PROXY: proxy, NODE_USE_ENV_PROXY: '1' }
  expect((await project.run('it', [], { env })).error?.message).toContain('something else is there')
})

test.for([
  ['python3', '-c', 'import time; print("listening"); time.sleep(60)'],
  ['perl', '-e', 'print "listening\\n"; sleep 60'],
  ['ruby', '-e', 'puts "listening"; sleep 60'],
])('%s gets ready by a line that it does not flush', async (command, { skip }) => {
  skip(Boolean(spawnSync(command[0]!, ['--version']).error), `${command[0]} is not installed`)
  const project = createProject({
    '.ops/serve.ts': action(
      `command: ${JSON.stringify(command)}, timeout: 20_000, service: { ready: { log: '^listening' } }`,
    ),
    '.ops/it.ts': action("needs: ['serve'], command: 'true'"),
  })
  expect((await project.run('it')).error).toBeNull()
})
