import { lazily } from '../../base/lazily.js'
import { Openings } from './openings.js'
import { addMatches, type Bytes, type Span } from './spans.js'

/**
 * A prefix that also occurs inside words counts only at the start of one, which includes after an
 * escape code or an escaped line break. The test comes second so that V8 can search for the prefix.
 */
function word(prefix: string): string {
  return String.raw`${prefix}(?<=(?:^|[^\w-]|\\[nrt]|\[[\d;]{0,16}[A-Za-z])${prefix})`
}

// For matching to stay linear, nothing may follow an unbounded repetition unless the prefix is a
// word(). `x{n}x*` stands for `x{n,}`, with which V8 runs out of stack on a huge word.
const SHAPES: [openings: string, pattern: string][] = [
  // GitHub
  [
    'ghp_ gho_ ghu_ ghs_ ghr_ github_pat_',
    String.raw`gh[pousr]_\w{30}[\w-]*(?:\.[\w-]{8}[\w-]*){0,2}|github_pat_\w{22}\w*`,
  ],
  // GitLab
  [
    'glpat- gldt- glrt- glptt- glcbt-',
    String.raw`gl(?:pat|dt|rt|ptt|cbt)-[\w-]{20}[\w-]*(?:\.\w\w\.\w{8}\w*)?`,
  ],
  // npm, PyPI
  ['npm_ pypi-AgE', String.raw`npm_[A-Za-z\d]{36}[A-Za-z\d]*|pypi-AgE[\w-]{50}[\w-]*`],
  // Docker Hub
  ['dckr_', String.raw`dckr_[po]at_[\w-]{27}[\w-]*`],
  // AWS
  ['AKIA ASIA', String.raw`${word('A[KS]IA')}[A-Z\d]{16}\b`],
  // Google
  [
    'AIza ya29. GOCSPX-',
    String.raw`${word('AIza')}[\w-]{35}[\w-]*|ya29\.[\w.-]{30}[\w.-]*|GOCSPX-[\w-]{28}[\w-]*`,
  ],
  // Slack
  ['xox xapp-', String.raw`x(?:ox[abeprs]|app)-\d[\w-]{10}[\w-]*`],
  // Slack webhook
  ['hooks.slack', String.raw`hooks\.slack\.com/services/T[\w/]{20}[\w/]*`],
  // Stripe
  [
    'sk_ rk_ whsec_',
    String.raw`[sr]k_(?:live|test)_[A-Za-z\d]{16}[A-Za-z\d]*|whsec_[A-Za-z\d+/]{24}[A-Za-z\d+/]*`,
  ],
  // Anthropic, OpenAI
  ['sk-', String.raw`${word('sk-')}(?:ant|proj|svcacct|admin|or)-[\w-]{20}[\w-]*`],
  // OpenAI, DeepSeek
  ['sk-', String.raw`${word('sk-')}[A-Za-z\d]{32}[A-Za-z\d]*`],
  // Hugging Face
  ['hf_', String.raw`${word('hf_')}[A-Za-z\d]{34}[A-Za-z\d]*`],
  // SendGrid
  ['SG.', String.raw`SG\.[\w-]{22}\.[\w-]{43}[\w-]*`],
  // Shopify
  ['shp', String.raw`shp(?:at|ca|pa|ss)_[A-Za-z\d]{32}[A-Za-z\d]*`],
  // Vault
  ['hvs. hvb. hvr.', String.raw`hv[sbr]\.[\w-]{24}[\w-]*`],
  // JSON Web Token
  ['eyJ', String.raw`${word('eyJ')}[\w-]{8}[\w-]*\.eyJ[\w-]{4}[\w-]*\.[\w-]*`],
]

export const TOKEN_WORDS = SHAPES.flatMap(([words]) => words.split(' '))
const openings = lazily(() => new Openings(TOKEN_WORDS))
const PATTERNS = SHAPES.map(([, pattern]) => pattern)
// Most runs print nothing that looks like a token, and need none of these.
const anyToken = lazily(() => new RegExp(PATTERNS.join('|'), 'g'))
const wordToken = lazily(
  () => new RegExp(PATTERNS.filter((shape) => shape.includes('(?<=')).join('|'), 'g'),
)

/** Once codes are taken out, a token that follows one may no longer start a word. */
export function addTokensAfterCodes(text: Bytes, spans: Span[]): void {
  if (openings().firstIn(text) !== -1) addMatches(wordToken(), text, spans)
}

// Neither the user name nor the password can match a slash, so no text is scanned for two URLs. A
// long user name with no password is taken for a token.
const URL_CREDENTIALS = /:\/\/(?:([^\0- /:"<>]*:)(?!\d+[?#,'])([^\0- /"<>]+)|([\w-]{20}[\w-]*))@/g

export function addTokens(text: Bytes, spans: Span[]): void {
  if (openings().firstIn(text) !== -1) addMatches(anyToken(), text, spans)
  if (!text.includes('@')) return
  URL_CREDENTIALS.lastIndex = 0
  for (let match; (match = URL_CREDENTIALS.exec(text));) {
    const start = match.index + '://'.length + (match[1]?.length ?? 0)
    spans.push([start, URL_CREDENTIALS.lastIndex - 1])
  }
}
