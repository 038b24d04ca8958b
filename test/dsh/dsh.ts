import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { delimiter, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { testWith } from '../support/programs.js'
import { createProject, repository, start, waitFor } from '../support/project.js'

const folder = join(repository, 'test/dsh')
const dshBin = join(folder, 'node_modules/.bin/dsh')

const node24 = [
  process.env.OPS_TEST_NODE24 ?? process.execPath,
  join(folder, '.node/bin/node'),
].find((node) => parseInt(spawnSync(node, ['-p', 'process.versions.node']).stdout) >= 24)

export const hasDsh = node24 && existsSync(dshBin)

export const testWithDsh = testWith(
  hasDsh,
  'DeepSeek Harness: run "npm ci --prefix test/dsh --ignore-scripts", and use Node 24 or set ' +
    'OPS_TEST_NODE24 to its path.',
)

// With these off, dsh talks to the scripted model and to nothing else.
const OFFLINE = ['session-telemetry-otel', 'web-search-deepseek', 'llm-pi-ai']
  .map((id) => `- { id: ${id}, disabled: true }\n`)
  .join('')

/** The real dsh, with a scratch home, in a project. */
export function dshIn(project, model) {
  const home = createProject({ 'offline.yml': OFFLINE }, { folder: 'home' })
  const homeEnv = { HOME: home.root, DSH_HOME: home.path('dsh') }
  const boot = (profile, args, env) =>
    start(node24, [dshBin, '--profile', profile, '--patch', home.path('offline.yml'), ...args], {
      cwd: project.root,
      env: {
        ...homeEnv,
        DSH_TELEMETRY_DISABLED: '1',
        DEEPSEEK_API_KEY: 'no-key-is-needed',
        DEEPSEEK_BASE_URL: model.url,
        DEEPSEEK_SEARCH_BASE_URL: model.url,
        ...env,
      },
    })

  return {
    home,
    async ops(args, env = {}) {
      const PATH = [join(dshBin, '..'), process.env.PATH].join(delimiter)
      const { code, stdout, stderr } = await project.ops(args, {
        env: { ...homeEnv, PATH, ...env },
      })
      if (code !== 0) throw new Error(stderr)
      return stdout
    },
    headless: (args = [], env = {}) => boot('headless', [...args, 'Do the task.'], env).done,
    /** Starts the web profile. Resolves to its URL and a client of its API. */
    async web(args = [], env = {}, port = '0') {
      const { child, output, done } = boot('web', [...args, '--port', port, '--no-open'], env)
      const address = () => /http:\/\/127\.0\.0\.1:\d+/.exec(output.stdout)?.[0]
      await waitFor(() => address() || child.exitCode !== null)
      if (!address()) throw new Error(output.stderr)
      const api = (...call) => callApi(address(), ...call)
      /** Sends a message, and waits for the model's last word. */
      const prompt = async (sessionId) => {
        const answered = model.answers()
        const content = [{ type: 'text', text: 'Go on.' }]
        await api('session.prompt', { sessionId, mode: 'queue', content })
        await waitFor(() => model.answers() > answered)
        const tools = model.toolNames(model.requests.at(-1))
        return { sessionId, tools, results: model.results() }
      }
      return {
        url: address(),
        output,
        api,
        prompt,
        converse: async (agentPreset, cwd = project.root) =>
          prompt((await api('session.create', { cwd, agentPreset })).sessionId),
        stop: () => (child.kill(), done),
      }
    },
  }
}

/** Chooses `label` in every question, as a browser would. Resolves to the list of those asked. */
export async function answerQuestions(url, label) {
  const asked = []
  await answerEach(url, 'question/requested', ({ questions }) => {
    asked.push(...questions)
    return { answer: { answers: questions.map(({ id }) => ({ id, selected: [label] })) } }
  })
  return asked
}

/** Gives a model's approvals these outcomes, in order. Resolves to the list of their texts. */
export async function answerApprovals(url, outcomes) {
  const asked = []
  await answerEach(url, 'approval/requested', ({ approvalId, reason }) => ({
    approvalId,
    outcome: outcomes[asked.push(reason) - 1] ?? 'rejected',
  }))
  return asked
}

async function answerEach(url, type, answerTo) {
  // Node 20 has no WebSocket, and dsh brings one.
  const WebSocket = createRequire(join(folder, 'package.json'))('ws')
  const socket = new WebSocket(`${url.replace('http', 'ws')}/api/events.mux`)
  onTestFinished(() => socket.terminate())
  socket.on('message', (message) => {
    const { rpcId, payload } = JSON.parse(message)
    if (payload.type !== type) return
    const value = { sessionId: payload.sessionId, ...answerTo(payload) }
    void post(url, 'respond', { type: 'client-response', rpcId, result: { ok: true, value } })
  })
  await once(socket, 'open')
}

async function post(url, path, body) {
  const response = await fetch(`${url}/api/${path}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  })
  return response.json()
}

async function callApi(url, method, payload) {
  const rpcId = crypto.randomUUID()
  const { result } = await post(url, method, { type: 'client-request', rpcId, method, payload })
  if (!result.ok) throw new Error(JSON.stringify(result.error))
  return result.value
}
