import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { createServer as createProxy } from 'node:http'
import { createServer } from 'node:https'
import { connect } from 'node:net'
import { expect, onTestFinished } from 'vitest'
import { findOnPath, testWith } from '../support/programs.js'
import { action, config, createProject } from '../support/project.js'

const opensslTest = testWith(findOnPath('openssl'), 'Install OpenSSL.')

async function listen(server) {
  onTestFinished(() => void server.close().closeAllConnections())
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return server.address().port
}

opensslTest('github() and notify reach HTTPS through a proxy that wants a password', async () => {
  const project = createProject({
    '.ops/ops.config.ts': config("passEnv: ['HTTPS_PROXY'], notify: [{ urlSecret: 'HOOK' }]"),
    '.ops/it.ts': action(
      "secrets: ['GITHUB_TOKEN'], run: async ({ github }) => (await github().octokit.request('/zen')).data",
    ),
  })
  const selfSigned = 'req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=ops'
  execFileSync('openssl', [...selfSigned.split(' '), '-addext', 'subjectAltName=IP:127.0.0.1'], {
    cwd: project.root,
    stdio: 'ignore',
  })
  const [paths, tunnels] = [[], []]
  const port = await listen(
    createServer({ key: project.read('key.pem'), cert: project.read('cert.pem') }, (ask, reply) => {
      paths.push(ask.url)
      reply.setHeader('content-type', 'text/plain').end('calm')
    }),
  )
  const proxyPort = await listen(
    createProxy().on('connect', ({ url, headers }, client) => {
      tunnels.push([url, atob(headers['proxy-authorization'].split(' ')[1])])
      client.write('HTTP/1.1 200 OK\r\n\r\n')
      const onward = connect(port, '127.0.0.1')
      for (const socket of [client, onward]) socket.on('error', () => {})
      client.pipe(onward).pipe(client)
    }),
  )
  const env = {
    ...{ GITHUB_TOKEN: 'kilo-12345678', GITHUB_REPOSITORY: 'a/b' },
    GITHUB_API_URL: `https://127.0.0.1:${port}`,
    HOOK: `https://127.0.0.1:${port}/hook`,
    HTTPS_PROXY: `http://me:p%40ss@127.0.0.1:${proxyPort}`,
    NODE_EXTRA_CA_CERTS: project.path('cert.pem'),
  }

  expect((await project.run('it', [], { env })).data).toBe('calm')

  expect(paths).toEqual(['/zen', '/hook'])
  expect(tunnels).toEqual(paths.map(() => [`127.0.0.1:${port}`, 'me:p@ss']))
})
