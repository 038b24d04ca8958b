import { onTestFinished } from 'vitest'
import { AgentServer } from '../../../tools/api/agent/agent-server.js'
import { action, generatedProject } from '../../support/project.js'

export async function serve(files, options) {
  const project = await generatedProject(files)
  const server = new AgentServer(project.root, options)
  onTestFinished(() => server.close())
  const asked = []
  const call = (tool, inputs = {}, { answer, ...rest } = {}) =>
    server.call(tool, inputs, {
      sessionId: 's',
      approve: answer && ((request) => (asked.push(request.question), answer)),
      ...rest,
    })
  const code = async (...args) => (await call(...args)).error?.code ?? 'ok'
  return { project, server, call, code, asked }
}

export const YES = { answer: { by: 'test' } }
export const tool = (fields, preamble) => action(`agentTool: true, ${fields}`, preamble)
