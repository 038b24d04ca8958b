// Node's own fetch ignores HTTPS_PROXY and its kin.

type Variables = Readonly<Record<string, string | undefined>>

export class BadProxy extends Error {}

/** A `fetch` that goes through the proxy that these variables name, as curl does. */
export function fetchThroughProxy(env: Variables): typeof fetch {
  const read = (name: string): string => (env[name.toLowerCase()] || env[name] || '').trim()
  // Without a proxy, a script's own replacement of fetch or of its dispatcher still holds.
  if (!read('HTTPS_PROXY') && !read('HTTP_PROXY')) return (...args) => fetch(...args)

  const addressIn = (name: string): string => {
    const address = read(name).replace(/^(?!$|\w+:\/\/)/, 'http://')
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
    return (url, init) => send(url, { ...init, dispatcher })
  }
  let connected: Promise<typeof fetch> | undefined
  return async (...args) => (await (connected ??= connect()))(...args)
}
