import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

/** A model on loopback that makes these `[tool, arguments]` calls, one a step, then says "done". */
export async function scriptedModel(calls) {
  const requests = []
  let answers = 0
  const resultsIn = ({ messages }) => messages.filter(({ role }) => role === 'tool')

  const server = createServer(async (request, response) => {
    const body = await json(request)
    // dsh also asks for a title, without tools.
    if (body.tools) requests.push(body)
    const step = resultsIn(body).length
    const [name, args = {}] = (body.tools && calls[step]) || []
    if (body.tools && !name) answers++
    const call = { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) }
    const delta = name
      ? { tool_calls: [{ index: 0, id: `call-${step}`, type: 'function', function: call }] }
      : { content: 'done' }
    response.setHeader('content-type', 'text/event-stream')
    for (const choice of [{ delta }, { delta: {}, finish_reason: name ? 'tool_calls' : 'stop' }]) {
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }] })}\n\n`)
    }
    response.end('data: [DONE]\n\n')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    /** How often it has said "done". */
    answers: () => answers,
    toolNames: (request = requests[0]) => request.tools.map((tool) => tool.function.name),
    /** The text that came back for each call. */
    results: () => resultsIn(requests.at(-1)).map(({ content }) => content),
  }
}
