import { isUtf8 } from 'node:buffer'
import { existsSync, readFileSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { unescape } from 'node:querystring'
import { defineAction, OpsError } from 'ops-as-code'

// How much is read in a minute: Chinese in characters, other text in words. For mixed text the two
// times are added.
const A_MINUTE = { words: 230, characters: 400 }
const LONGEST_SENTENCE = { words: 35, characters: 60 }
const LONGEST_PARAGRAPH = { words: 150, characters: 300 }
const MOST_BYTES = 1_000_000
const MOST_FINDINGS = 50

const STOCK_PHRASES = [
  ...['at the end of the day', 'delve into', 'game changer', 'in conclusion', 'needless to say'],
  ...["in today's fast-paced", 'it goes without saying', 'it is worth noting', 'a testament to'],
  ...['众所周知', '综上所述', '总而言之', '值得注意的是', '不言而喻', '毋庸置疑', '赋能'],
]

// Points off for each finding, and the most that one kind can cost.
const PENALTIES = {
  'long sentence': { each: 3, most: 30 },
  'long paragraph': { each: 5, most: 20 },
  'stock phrase': { each: 2, most: 20 },
  'broken link': { each: 10, most: 30 },
}

type Size = typeof A_MINUTE
type Block = { line: number; text: string }
type Finding = Block & { kind: keyof typeof PENALTIES }

const INLINE_LINK = /\]\(\s*(?:<([^<>\n]*)>|((?:[^\s()]|\([^\s()]*\))+))(?:\s+["'][^)\n]*)?\s*\)/g
const LINK_DEFINITION = /^\[(?!\^)[^\]\n]+\]: *(?:<([^<>\n]*)>|(\S+)).*/gm
const LIST_ITEM = /^(?:[-*+]|\d+[.)])\s+/

export default defineAction({
  description:
    'Check a Markdown article, in English or Chinese, for over-long sentences and paragraphs, stock phrases and broken local links. Returns its length, its reading time, the findings by line, and a score out of 100 with its reasons.',
  category: 'Writing',
  effect: 'read',
  agentTool: true,
  inputs: {
    path: {
      type: 'path',
      description: 'The article',
      required: true,
      exists: true,
      editor: 'file',
    },
  },
  outputSchema: {
    type: 'object',
    properties: {
      words: { type: 'integer', description: 'Not counting Chinese' },
      characters: { type: 'integer', description: 'Chinese characters' },
      readingMinutes: { type: 'integer' },
      score: { type: 'integer' },
      reasons: { type: 'array', items: { type: 'string' } },
      findings: {
        type: 'array',
        description: `The first ${MOST_FINDINGS}`,
        items: {
          type: 'object',
          properties: {
            line: { type: 'integer' },
            kind: { type: 'string' },
            text: { type: 'string' },
          },
          required: ['line', 'kind', 'text'],
        },
      },
    },
    required: ['words', 'characters', 'readingMinutes', 'score', 'reasons', 'findings'],
  },
  run({ inputs, root }) {
    const blocks = toBlocks(readArticle(inputs.path))
    const prose = blocks.map(({ line, text }) => ({ line, text: withoutMarkup(text) }))
    const size = measure(prose.map(({ text }) => text).join('\n'))
    const findings = [
      ...prose.flatMap(checkStyle),
      ...blocks.flatMap((block) => checkLinks(block, dirname(inputs.path), root)),
    ].sort((left, right) => left.line - right.line)
    if (size.words + size.characters === 0) throw new OpsError(`${inputs.path} has no prose yet.`)

    let score = 100
    const reasons = []
    for (const [kind, { each, most }] of Object.entries(PENALTIES)) {
      const count = findings.filter((finding) => finding.kind === kind).length
      const points = Math.min(count * each, most)
      score -= points
      if (count > 0) reasons.push(`-${points} for ${count} ${kind}${count === 1 ? '' : 's'}`)
    }
    const readingMinutes = Math.ceil(shareOf(size, A_MINUTE))
    return { ...size, readingMinutes, score, reasons, findings: findings.slice(0, MOST_FINDINGS) }
  },
})

function readArticle(path: string): string {
  const stats = statSync(path)
  if (!stats.isFile()) throw new OpsError(`${path} is not a file. Name one article.`)
  if (stats.size > MOST_BYTES) throw new OpsError(`${path} is over 1 MB. Check it in parts.`)
  const bytes = readFileSync(path)
  if (!isUtf8(bytes)) throw new OpsError(`${path} is not UTF-8. Save it as that.`)
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n')
}

/** Paragraphs, headings, list items and table cells, without front matter, code or comments. */
function toBlocks(article: string): Block[] {
  const lines = article.replace(/^(---|\+\+\+) *\n(?:[^]*?\n)??\1 *(?=\n|$)/, blank).split('\n')
  const blocks: Block[] = []
  let open: Block | undefined
  let skipUntil: RegExp | undefined
  let inList = false
  for (const [index, raw] of lines.entries()) {
    const line = raw.replace(/^[\s>]+/, '').trimEnd()
    const text = line.replace(LIST_ITEM, '')
    const fence = /^(`{3,}(?!.*`)|~{3,})/.exec(text)?.[1]
    const isIndentedCode = /^( {4}|\t)/.test(raw) && !open && !inList
    if (skipUntil) {
      if (skipUntil.test(line)) skipUntil = undefined
    } else if (!line || isIndentedCode) {
      open = undefined
    } else if (fence || (line.startsWith('<!--') && !line.includes('-->'))) {
      skipUntil = fence ? new RegExp(`^${fence}+$`) : /-->/
      open = undefined
    } else if (/^(#{1,6} |\|)/.test(line)) {
      for (const cell of line.split('|')) blocks.push({ line: index + 1, text: cell })
      open = undefined
      inList = false
    } else if (open && text === line) {
      open.text += `\n${text}`
    } else {
      inList = text !== line || (inList && /^\s/.test(raw))
      open = { line: index + 1, text }
      blocks.push(open)
    }
  }
  const hidden = /(?<!`)(`+)(?!`)[^]*?(?<!`)\1(?!`)|<!--[^]*?(?:-->|$)/g
  return blocks.map(({ line, text }) => ({ line, text: text.replace(hidden, blank) }))
}

/** Keeps only the line breaks, so that what follows stays on its line. */
function blank(text: string): string {
  return text.replace(/[^\n]+/g, '')
}

function withoutMarkup(text: string): string {
  return text
    .replace(LINK_DEFINITION, '')
    .replace(INLINE_LINK, ']')
    .replace(/!\[[^[\]]*\]|\]\[[^[\]]*\]|<\/?[a-z][^<>]*>|https?:\/\/[!-~]*[\w/]|[*[\]]/gi, blank)
}

function measure(text: string): Size {
  const others = text.replace(/\p{Script=Han}/gu, ' ')
  return {
    words: others.match(/[\p{L}\p{N}]+(?:['’._-]?[\p{L}\p{M}\p{N}])*/gu)?.length ?? 0,
    characters: text.match(/\p{Script=Han}/gu)?.length ?? 0,
  }
}

function shareOf(size: Size, limit: Size): number {
  return size.words / limit.words + size.characters / limit.characters
}

function checkStyle(block: Block): Finding[] {
  const findings: Finding[] = []
  if (shareOf(measure(block.text), LONGEST_PARAGRAPH) > 1) {
    findings.push({ kind: 'long paragraph', line: block.line, text: excerpt(block.text) })
  }
  // A full stop ends a sentence only before a space, unlike the one in 1.5.
  for (const sentence of block.text.matchAll(
    /\S[^]*?(?:[。!?；\uff01\uff1f]|\.["'”’)_]*(?=\s)|$)/g,
  )) {
    if (shareOf(measure(sentence[0]), LONGEST_SENTENCE) <= 1) continue
    findings.push({
      kind: 'long sentence',
      line: lineOf(block, sentence),
      text: excerpt(sentence[0]),
    })
  }
  for (const phrase of STOCK_PHRASES) {
    const pattern = phrase.replaceAll(' ', '[\\s-]+').replaceAll("'", "['’]")
    for (const match of block.text.matchAll(new RegExp(pattern, 'gi'))) {
      findings.push({ kind: 'stock phrase', line: lineOf(block, match), text: phrase })
    }
  }
  return findings
}

function checkLinks(block: Block, folder: string, root: string): Finding[] {
  const links = [...block.text.matchAll(INLINE_LINK), ...block.text.matchAll(LINK_DEFINITION)]
  return links.flatMap((link) => {
    const target = link[1] ?? link[2] ?? ''
    if (/^([a-z][a-z\d+.-]*:|\/\/)/i.test(target)) return []
    const path = unescape(target.replace(/[?#].*/, ''))
    if (existsSync(join(path.startsWith('/') ? root : folder, path))) return []
    return { kind: 'broken link', line: lineOf(block, link), text: target }
  })
}

function lineOf(block: Block, match: RegExpExecArray): number {
  return block.line + block.text.slice(0, match.index).split('\n').length - 1
}

function excerpt(text: string): string {
  return `${[...text.trim().replace(/\s+/g, ' ')].slice(0, 40).join('')}…`
}
