import type { LookupAddress } from 'node:dns'
import { lookup } from 'node:dns/promises'
import { codeOf, messageOf } from '../../base/errors.js'

/** A server on "localhost" listens on only one of the two, and /etc/hosts may list only the other. */
const LOCALHOST: LookupAddress[] = [
  { address: '127.0.0.1', family: 4 },
  { address: '::1', family: 6 },
]
const LOOPBACK = /^(127\.|::1$|0\.0\.0\.0$|::$)/

/** The status of a GET, or why there is none. It uses no proxy and follows no redirect. */
export async function statusOf(
  url: URL,
  timeout: number,
  signal?: AbortSignal,
): Promise<number | string> {
  try {
    const { get } = await (url.protocol === 'https:' ? import('node:https') : import('node:http'))
    const addresses = await addressesOf(url.hostname)
    return await new Promise((resolve, reject) => {
      const connection = {
        agent: false,
        autoSelectFamily: true,
        // The addresses that were judged, not those of a second look-up.
        lookup: (
          _host: string,
          _options: object,
          done: (error: null, all: LookupAddress[]) => void,
        ) => process.nextTick(done, null, addresses),
        // A development server signs its own certificate.
        rejectUnauthorized: !addresses.every(({ address }) => LOOPBACK.test(address)),
      }
      // Development servers give their page only to what looks like a browser.
      const headers = { accept: 'text/html, */*;q=0.8' }
      const request = get(url, { ...connection, headers, signal, timeout }, (response) => {
        resolve(response.statusCode ?? 'no status')
        response.destroy()
      })
      request.on('timeout', () => request.destroy(new Error('no answer')))
      request.on('error', reject)
    })
  } catch (error) {
    return codeOf(error) ?? messageOf(error)
  }
}

async function addressesOf(hostname: string): Promise<LookupAddress[]> {
  if (/(^|\.)localhost$/.test(hostname)) return LOCALHOST
  return lookup(hostname.replace(/^\[|\]$/g, ''), { all: true })
}
