import { chmodSync } from 'node:fs'
import { expect, test } from 'vitest'
import { connectToGitHub } from '../../tools/github/client.js'
import { findRepository } from '../../tools/github/repository.js'
import { serve } from '../support/http.js'
import { findOnPath, testWith } from '../support/programs.js'
import { action, cleanEnv, createProject } from '../support/project.js'

const GITHUB_TOKEN = 'kilo-12345678'

test('a script reaches the API of its repository, with the token only if it declares it', async () => {
  const { url, requests } = await serve(({ headers }) => ({
    body: { seen: headers.authorization },
  }))
  const body =
    'async run({ github }) { const { octokit, owner, repo } = github(); return (await octokit.repos.get({ owner, repo })).data }'
  const project = createProject({
    '.ops/it.ts': action(`secrets: ['GITHUB_TOKEN'], ${body}`),
    '.ops/undeclared.ts': action(body),
  })
  project.git('init', '-q')
  project.git('remote', 'add', 'origin', 'git@github.com:team/app.js.git')
  const env = { GITHUB_TOKEN, GITHUB_API_URL: `${url}/api/v3/` }

  expect((await project.run('it', [], { env })).data).toEqual({ seen: 'token ***' })
  expect((await project.run('undeclared', [], { env })).error).toMatchObject({
    code: 'MISSING_SECRET',
    message: expect.stringContaining("Add 'GITHUB_TOKEN'"),
  })
  expect(requests).toMatchObject([
    {
      path: '/api/v3/repos/team/app.js',
      headers: { authorization: `token ${GITHUB_TOKEN}`, 'x-github-api-version': '2022-11-28' },
    },
  ])
})

test.concurrent.for([
  [
    {
      status: 403,
      headers: { 'retry-after': '1' },
      body: { message: 'You have exceeded a secondary rate limit' },
    },
    2,
  ],
  [{ status: 403, headers: { 'retry-after': '1' } }, 2],
  [{ status: 429, headers: { 'retry-after': '1' } }, 2],
  [{ status: 403, headers: { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '1' } }, 2],
  [{ status: 502 }, 2],
  [{ status: 429, headers: { 'retry-after': '3600' } }, 1],
  [{ status: 403 }, 1],
  [{ status: 422 }, 1],
])('after %j it has asked %i times', async ([first, times], { onTestFinished }) => {
  const { url, requests } = await serve((_, all) => (all.length === 1 ? first : {}), onTestFinished)
  const { octokit, owner, repo } = connectToGitHub(
    '.',
    { GITHUB_TOKEN, GITHUB_API_URL: url, GITHUB_REPOSITORY: 'a/b' },
    '',
  )
  const { status } = await octokit.repos.get({ owner, repo }).catch((error) => error)
  expect([requests.length, status]).toEqual([times, times === 2 ? 200 : first.status])
})

test("never sends the token for another host's repository to github.com", () => {
  const project = createProject()
  project.git('init', '-q')
  project.git('remote', 'add', 'origin', 'ssh://git@git.example.com:22/team/app')
  expect(() => connectToGitHub(project.root, { ...cleanEnv, GITHUB_TOKEN }, '')).toThrow(
    'on git.example.com. Set GITHUB_API_URL',
  )
})

const ssh = findOnPath('ssh')

testWith(ssh, 'Install OpenSSH.')(
  'an alias in the configuration of SSH may name github.com',
  () => {
    const project = createProject({
      config: 'Host work\n  HostName ssh.github.com\nHost git.example.com\n  HostName 127.0.0.1\n',
      // ssh does not look for its configuration by HOME.
      'bin/ssh': `#!/bin/sh\nexec ${ssh} -F "\${0%/*}/../config" "$@"\n`,
    })
    chmodSync(project.path('bin/ssh'), 0o755)
    project.git('init', '-q')
    const env = { ...cleanEnv, PATH: `${project.path('bin')}:${cleanEnv.PATH}` }
    const hosts = ['git@work:a/b.git', 'https://work/a/b', 'git@git.example.com:a/b'].map((url) => {
      project.git('config', 'remote.origin.url', url)
      return findRepository(project.root, env).host
    })
    expect(hosts).toEqual(['github.com', 'work', 'git.example.com'])
  },
)

const connect = (url, env = {}) =>
  connectToGitHub('.', { GITHUB_TOKEN, GITHUB_API_URL: url, GITHUB_REPOSITORY: 'a/b', ...env }, '')
const where = { owner: 'a', repo: 'b' }
const openIssue = (octokit, more) => octokit.issues.create({ ...where, title: 't', ...more })

test.concurrent.for([
  ['a POST', openIssue, { status: 502 }, 1],
  ['a merge', (it) => it.pulls.merge({ ...where, pull_number: 1 }), { status: 504 }, 1],
  ['a mutation', (it) => it.graphql('# c\nmutation { addComment }'), { status: 502 }, 1],
  ['a query', (it) => it.graphql('{ viewer { login } }'), { status: 502 }, 2],
  ['a POST that met a limit', openIssue, { status: 429, headers: { 'retry-after': '1' } }, 2],
  ['a POST that asks', (it) => openIssue(it, { request: { retries: 1 } }), { status: 502 }, 2],
])('repeats only what is safe: %s', async ([, ask, first, times], { onTestFinished }) => {
  const { url, requests } = await serve((_, all) => (all.length === 1 ? first : {}), onTestFinished)
  await ask(connect(url).octokit).catch(() => {})
  expect(requests).toHaveLength(times)
})

test('goes through the proxy, unless NO_PROXY names the host', async () => {
  const [api, proxy] = [await serve(), await serve()]
  const HTTP_PROXY = proxy.url.replace('http://', '')
  await openIssue(connect(api.url, { HTTP_PROXY }).octokit)
  expect([api.requests, proxy.requests]).toMatchObject([[], [{ body: { title: 't' } }]])
  await openIssue(connect(api.url, { HTTP_PROXY, no_proxy: 'localhost, 127.0.0.1' }).octokit)
  expect([api.requests.length, proxy.requests.length]).toEqual([1, 1])
  await expect(
    openIssue(connect(api.url, { HTTPS_PROXY: 'http://u:pw@' }).octokit),
  ).rejects.toThrow(/^HTTPS_PROXY is not the address of a proxy, such as http:\/\/host:3128$/)
})
