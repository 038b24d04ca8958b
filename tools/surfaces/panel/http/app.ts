import { readFile } from 'node:fs/promises'
import { Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { html } from 'hono/html'
import { inputsTooLarge } from '../../../api/inputs.js'
import { messageOf } from '../../../base/errors.js'
import { Failure } from '../../../define/failure.js'
import { LIMITS } from '../../../define/limits.js'
import type { ErrorCode } from '../../../define/result.js'
import { distFile } from '../../../process/installation.js'
import type { Panel } from '../panel.js'
import { ownPageOnly, requireToken, strictHeaders } from './guards.js'

/** The inputs, and the request around them. */
const LARGEST_BODY = LIMITS.inputsBytes + 4096
const ASSETS = { 'client.js': 'text/javascript', 'client.css': 'text/css' }
const STATUSES: Partial<Record<ErrorCode, 400 | 403 | 404 | 429>> = {
  INVALID_INPUT: 400,
  DENIED: 403,
  UNKNOWN_ACTION: 404,
  LIMIT_EXCEEDED: 429,
}

export function panelApp(panel: Panel, token: string, repository: string): Hono {
  const app = new Hono().use(strictHeaders, ownPageOnly)

  app.get(
    '/',
    requireToken(token, ({ req }) => req.query('token')),
    (context) => context.html(page(repository)),
  )
  // The same for every repository, so they need no token.
  for (const [name, type] of Object.entries(ASSETS)) {
    app.get(`/${name}`, async (context) =>
      context.body(await readFile(distFile(`panel/${name}`), 'utf8'), 200, {
        'Content-Type': `${type}; charset=utf-8`,
      }),
    )
  }

  app.post(
    '/api/:method',
    requireToken(token, ({ req }) => /^Bearer (.+)$/i.exec(req.header('authorization') ?? '')?.[1]),
    bodyLimit({
      maxSize: LARGEST_BODY,
      onError: (context) => context.json({ message: inputsTooLarge().message }, 413),
    }),
    async (context) => {
      const { req } = context
      const request = parseBody(await req.text())
      return context.json(await panel.handle(req.param('method'), request, req.raw.signal))
    },
  )

  app.notFound((context) => context.json({ message: 'The panel has no such address.' }, 404))
  return app.onError((error, context) =>
    context.json(
      { message: messageOf(error) },
      error instanceof Failure ? (STATUSES[error.code] ?? 409) : 500,
    ),
  )
}

function parseBody(text: string): unknown {
  try {
    return text === '' ? undefined : JSON.parse(text)
  } catch {
    throw new Failure('INVALID_INPUT', 'The body of a request must be JSON.')
  }
}

function page(repository: string): ReturnType<typeof html> {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="color-scheme" content="light dark" />
        <title>${repository} · ops</title>
        <link rel="icon" href="data:," />
        <link rel="stylesheet" href="/client.css" />
        <script type="module" src="/client.js"></script>
      </head>
      <body>
        <div id="app"></div>
        <noscript>The panel needs JavaScript.</noscript>
      </body>
    </html>`
}
