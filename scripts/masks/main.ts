// Counts false masks in ordinary text and planted secrets that show, now and at an earlier commit.
// `npm run masks -- --list` prints each fault, of the tuning part only: the other stays unseen.
import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { withoutEscapes } from '../../tools/base/terminal-text/escapes.js'
import { Redactor } from '../../tools/policy/redaction/redactor.js'
import { corpus, type Part } from './corpus.js'
import { planted, type Planted } from './planted.js'

/** A secret counts as missed when this many of its characters show in a row. */
const TELLING = 6

const { values: options } = parseArgs({
  options: { before: { type: 'string', default: '690b86a' }, list: { type: 'boolean' } },
})
const versions = [await redactorAt(options.before), Redactor]
const parts: Part[] = options.list ? ['tuning'] : ['tuning', 'held-out']

for (const part of parts) reportFalseMasks(part)
reportMissed()

async function redactorAt(commit: string): Promise<typeof Redactor> {
  const folder = mkdtempSync(join(tmpdir(), 'ops-masks-'))
  try {
    const archive = join(folder, 'source.tar')
    execFileSync('git', ['archive', '-o', archive, commit, 'tools', 'package.json'])
    execFileSync('tar', ['-xf', archive, '-C', folder])
    const file = join(folder, 'tools/policy/redaction/redactor.ts')
    return ((await import(file)) as { Redactor: typeof Redactor }).Redactor
  } finally {
    rmSync(folder, { recursive: true })
  }
}

function reportFalseMasks(part: Part): void {
  const redactors = versions.map((Version) => new Version([]))
  const totals = new Map<string, number[]>()
  for (const { kind, name, text } of corpus(part)) {
    const masked = redactors.map((redactor) => redactor.text(text))
    const counts = masked.map((shown) => countMasks(text, shown))
    add(totals, [kind, 'All'], [Buffer.byteLength(text) / 1e6, ...counts])
    if (options.list) listChanges(name, text, masked[1] ?? '')
  }
  console.log(`\nFalse masks, ${part} part: MB, then count (per MB) at ${options.before} and now`)
  for (const [kind, [size = 0, ...counts]] of totals) {
    const rates = counts.map((count) => `${count} (${(count / size).toFixed(2)})`)
    console.log(`| ${[kind, size.toFixed(1), ...rates].join(' | ')} |`)
  }
}

function reportMissed(): void {
  const totals = new Map<string, number[]>()
  for (const each of planted()) {
    const missed = versions.map((Version) => isMissed(Version, each))
    add(totals, [each.kind, 'All'], [1, ...missed.map(Number)])
    if (options.list && missed[1]) console.log(`missed: ${JSON.stringify(each.text)}`)
  }
  console.log(`\nSecrets: planted, then missed at ${options.before} and now`)
  for (const [kind, counts] of totals) console.log(`| ${[kind, ...counts].join(' | ')} |`)
  if (totals.get('All')?.[2]) process.exitCode = 1
}

function isMissed(Version: typeof Redactor, { secret, text, isKnown }: Planted): boolean {
  const shown = new Version(isKnown ? [secret] : []).text(text)
  const readings = `${shown}\n${withoutEscapes(shown)}`
  for (let at = 0; at + TELLING <= secret.length; at++) {
    if (readings.includes(secret.slice(at, at + TELLING))) return true
  }
  return false
}

/** A mask can replace stars too, so a changed text has at least one. */
function countMasks(text: string, shown: string): number {
  return shown === text ? 0 : Math.max(1, shown.split('***').length - text.split('***').length)
}

function listChanges(name: string, text: string, shown: string): void {
  if (shown === text) return
  const lines = text.split('\n')
  for (const [index, masked] of shown.split('\n').entries()) {
    const line = lines[index] ?? ''
    if (masked === line) continue
    const at = masked.indexOf('***')
    const around = line.slice(Math.max(0, at - 45), at + 45).trim()
    console.log(`false: ${JSON.stringify(around)} in ${name}`)
  }
}

function add(totals: Map<string, number[]>, kinds: string[], amounts: number[]): void {
  for (const kind of kinds) {
    const sums = amounts.map((amount, index) => amount + (totals.get(kind)?.[index] ?? 0))
    // The last one set comes last, which keeps "All" at the end.
    if (kind === 'All') totals.delete(kind)
    totals.set(kind, sums)
  }
}
