import { createHash, timingSafeEqual } from 'node:crypto'
import type { Context, MiddlewareHandler } from 'hono'
import { secureHeaders } from 'hono/secure-headers'

// Any port is allowed, for tunnels. The name alone shows a DNS rebinding attack.
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/

export const strictHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    styleSrc: ["'self'"],
    connectSrc: ["'self'"],
    imgSrc: ["'self'", 'data:'],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
  },
  referrerPolicy: 'no-referrer',
  xFrameOptions: 'DENY',
  strictTransportSecurity: false,
})

/** Refuses what another site has made a browser send. */
export const ownPageOnly: MiddlewareHandler = async (context, next) => {
  context.header('Cache-Control', 'no-store')
  const { host = '', origin } = context.req.header()
  if (LOOPBACK_HOST.test(host) && (origin === undefined || origin === `http://${host}`)) {
    return next()
  }
  const message = 'The panel answers only its own page, at 127.0.0.1 or localhost.'
  return context.json({ message }, 403)
}

export function requireToken(
  token: string,
  tokenOf: (context: Context) => string | undefined,
): MiddlewareHandler {
  // Digests have one length, so the time taken says nothing of the token.
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest()
  return async (context, next) => {
    if (timingSafeEqual(digest(tokenOf(context) ?? ''), digest(token))) return next()
    const message =
      'The token is missing, or from an earlier start. Open the whole URL that ops panel printed.'
    return context.req.method === 'GET'
      ? context.text(message, 401)
      : context.json({ message }, 401)
  }
}
