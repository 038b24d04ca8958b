import { withoutEscapes } from '../../base/terminal-text/escapes.js'
import type { Readiness } from '../../define/action.js'

const LOCAL_URL = /https?:\/\/(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):(\d+)(?:\/[\w/~%-]*)?/g

/** What its script says, else what it has printed. A bare port may speak any protocol. */
export function addressOf({ url = '', port }: Readiness, printed: string): string | null {
  if (!url.includes('${') && URL.canParse(url)) return new URL(url).origin
  const found = [...withoutEscapes(printed).matchAll(LOCAL_URL)].find(
    ([, printedPort]) => port === undefined || Number(printedPort) === port,
  )
  if (found) return found[0].replace(/0\.0\.0\.0|\[::\]/, 'localhost')
  return port === undefined ? null : `localhost:${port}`
}
