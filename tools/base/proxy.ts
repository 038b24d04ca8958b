// Node's own fetch ignores HTTPS_PROXY and its kin.
import { codeOf } from './errors.js'

type Variables = Readonly<Record<string, string | undefined>>

class BadProxy extends Error {}

const NO_CONNECTION = /^(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|UND_ERR_CONNECT_TIMEOUT)$/
const UNTRUSTED = /CERT|^UNABLE_TO_VERIFY/
/** undici has these only as words, at the bottom of an error that says "Request was cancelled". */
const PROXY_REFUSAL = /^Proxy (?:response|Authentication Required) \((\d+)\)/

/** Where an error or its causes show that the request never left: why, in words without the URL. */
export function whyNotSent(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined
  if (error instanceof BadProxy) return error.message
  const code = String(codeOf(error))
  if (NO_CONNECTION.test(code)) return `there is no connection (${code})`
  if (UNTRUSTED.test(code)) {
    return `its certificate is not trusted (${code}). NODE_EXTRA_CA_CERTS can name your own authority`
  }
  return whyNotSent(error.cause)
}

/** A `fetch` that goes through the proxy that these variables name, as curl does. */
export function fetchThroughProxy(env: Variables): typeof fetch {
  const read = (name: string): string => (env[name.toLowerCase()] || env[name] || '').trim()
  // Without a proxy, a script's own replacement of fetch or of its dispatcher still holds.
  if (!read('HTTPS_PROXY') && !read('HTTP_PROXY')) return (...args) => fetch(...args)

  const addressIn = (name: string): string => {
    const address = read(name)
      .replace(/^(?!$|\w+:\/\/)/, 'http://')
      // The h asks that the proxy look up names, as undici always does.
      .replace(/^socks5h:/i, 'socks5:')
    if (!address || (/^(https?|socks5?):/i.test(address) && URL.canParse(address))) return address
    // Its value may hold a password.
    throw new BadProxy(`${name} is not the address of a proxy, such as http://host:3128`)
  }
  const connect = async (): Promise<typeof fetch> => {
    const undici = await import('undici')
    const dispatcher = new undici.EnvHttpProxyAgent({
      httpProxy: addressIn('HTTP_PROXY'),
      httpsProxy: addressIn('HTTPS_PROXY'),
      noProxy: read('NO_PROXY'),
      // Most proxies open a tunnel only to port 443, so plain HTTP is sent to them as it is.
      proxyTunnel: false,
    })
    const send = undici.fetch as unknown as (url: unknown, init: object) => Promise<Response>
    return (url, init) => send(url, { ...init, dispatcher }).catch(blameProxy)
  }
  let connected: Promise<typeof fetch> | undefined
  return async (...args) => (await (connected ??= connect()))(...args)
}

function blameProxy(error: unknown): never {
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    const status = PROXY_REFUSAL.exec(cause.message)?.[1]
    if (status) throw new BadProxy(`the proxy answered ${status}`)
  }
  throw error
}
