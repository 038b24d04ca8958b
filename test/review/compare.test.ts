import MarkdownIt from 'markdown-it'
import { expect, test } from 'vitest'
import { toAction } from '../../tools/catalog/to-action.js'
import { compareCatalogs } from '../../tools/review/compare.js'
import { asMarkdown, FORMATS } from '../../tools/review/formats.js'

function catalog(fields, config = {}) {
  const { novel, ...definition } = fields ?? {}
  const action = toAction('a', '.ops/a.ts', { description: 'Does it.', ...definition })
  return { config, actions: fields ? [{ ...action, novel }] : [] }
}

const marksOf = (report) => ['widened', 'breaking'].filter((mark) => report[mark] > 0).join(' ')
const input = (fields) => ({ inputs: { x: { type: 'string', description: 'X', ...fields } } })
const when = (conditions) => ({ confirm: { when: conditions } })
const permissions = (scopes) => ({ github: { permissions: scopes } })
const step = (fields) => ({ steps: { one: { uses: 'b', ...fields } } })
const reportOf = (before, after) => ({
  base: { ref: 'main', commit: 'a'.repeat(40) },
  notes: [],
  ...compareCatalogs(before, after),
})

// The marks from left to right, then those of the way back.
test.each([
  [null, { agentTool: true }, 'widened', 'breaking'],
  [null, { effect: 'read', ...input({ required: true }) }, '', 'breaking'],
  [null, { secrets: ['A'] }, 'widened', 'breaking'],
  [{}, { agentTool: true }, 'widened', 'breaking'],
  [{ agentTool: true }, { agentTool: true, toolName: 'b' }, 'breaking', 'breaking'],
  [{ confirm: 'Sure?' }, {}, 'widened', ''],
  [{ confirm: 'Sure?' }, { confirm: true }, '', ''],
  [{ confirm: true }, when({ x: [1] }), 'widened', ''],
  [when({ x: [1, 2] }), when({ x: [1] }), 'widened', ''],
  [when({ x: [1] }), when({ x: [1], y: [1] }), 'widened', ''],
  [step({ confirm: true }), step({}), 'widened', ''],
  [{ internal: true }, {}, 'widened', 'breaking'],
  [null, { internal: true }, '', ''],
  [{}, { aliases: ['b'] }, '', 'breaking'],
  [input({}), input({ positional: true }), '', 'breaking'],
  [input({ type: 'path' }), input({ type: 'path', outside: true }), 'widened', ''],
  [{}, input({ type: 'path', outside: true }), 'widened', 'breaking'],
  [null, input({ type: 'path', outside: true }), 'widened', 'breaking'],
  [{ callers: ['ci'] }, {}, 'widened', ''],
  [{ effect: 'write' }, { effect: 'read' }, 'widened', ''],
  [{ secrets: ['AWS_KEY'] }, { secrets: ['AWS_*'] }, 'widened', ''],
  [{ secrets: ['A'] }, { secrets: ['A?'] }, '', ''],
  [{}, { on: { schedule: '0 3 * * 1' } }, 'widened', ''],
  [{ on: { push: { branches: ['main'] } } }, { on: { push: true } }, 'widened', ''],
  [permissions({ issues: 'read' }), permissions({ issues: 'write' }), 'widened', ''],
  [
    permissions({ issues: 'write' }),
    permissions({ issues: 'write', checks: 'read' }),
    'widened',
    '',
  ],
  [{ github: { environment: 'prod' } }, {}, 'widened', ''],
  [{ sandbox: {} }, {}, 'widened', ''],
  [{ sandbox: {} }, { sandbox: { network: true } }, 'widened', ''],
  [{ sandbox: { write: ['out/a'] } }, { sandbox: { write: ['out'] } }, 'widened', ''],
  [{ sandbox: { write: ['.'] } }, { sandbox: { write: ['.', '/tmp'] } }, 'widened', ''],
  [{}, input({}), '', 'breaking'],
  [{}, input({ required: true }), 'breaking', 'breaking'],
  [input({}), input({ required: true }), 'breaking', ''],
  [input({}), input({ type: 'text' }), 'widened breaking', 'breaking'],
  [input({ pattern: '^a$' }), input({}), 'widened', ''],
  [input({ maximum: 0 }), input({}), 'widened', ''],
  [input({ minimum: 1 }), input({ minimum: 0 }), 'widened', ''],
  [input({ options: ['a'] }), input({ options: ['a', 'b'] }), 'widened', 'breaking'],
  [{}, { novel: { field: 1 } }, '', ''],
])('lists and marks the change of an action from %j to %j', (left, right, forth, back) => {
  const report = compareCatalogs(catalog(left), catalog(right))
  expect(report.actions).toHaveLength(1)
  expect(marksOf(report)).toBe(forth)
  expect(marksOf(compareCatalogs(catalog(right), catalog(left)))).toBe(back)
})

test('marks a secret that a GitHub job gets through a new link', () => {
  const deploy = toAction('b', '.ops/b.ts', { description: 'Deploys.', secrets: ['TOKEN'] })
  const linked = (fields) => ({ config: {}, actions: [...catalog(fields).actions, deploy] })
  const changesOf = (on) =>
    compareCatalogs(linked({ on }), linked({ on, needs: ['b'] })).actions[0].changes

  expect(changesOf({ pullRequest: true }).filter(({ widened }) => widened)).toMatchObject([
    { field: 'secretsVia', after: ['TOKEN'] },
  ])
  expect(changesOf({ gitHook: 'pre-push' })).toMatchObject([{ field: 'needs' }])
})

const toolset = (fields) => ({ toolsets: { t: { description: 'T', actions: ['a'], ...fields } } })

const prod = (fields) => ({ environments: { prod: fields } })

const hook = (fields) => ({ notify: [{ urlSecret: 'HOOK', ...fields }] })

test.each([
  [{}, { passEnv: ['A'] }, ''],
  [{ envFile: '.env' }, { envFile: ['.env', '.more'] }, ''],
  [{}, { path: ['bin'] }, ''],
  [{}, { extends: ['shared'] }, ''],
  [{ redact: { patterns: ['a'] } }, {}, ''],
  [{ redact: { privateAddresses: true } }, { redact: { privateAddresses: false } }, ''],
  [{ agent: { maxCalls: 5 } }, {}, ''],
  [{ agent: { gateShells: true } }, {}, ''],
  [{ agent: { gateShells: true } }, { agent: { gateShells: false } }, ''],
  [{ agent: { maxParallel: 1 } }, { agent: { maxParallel: 2 } }, ''],
  [{}, { notify: [{ urlSecret: 'HOOK' }] }, ''],
  [hook({}), hook({ details: true }), ''],
  [hook({ on: 'always' }), hook({ on: ['always', 'refused'] }), ''],
  [hook({ details: true, actions: ['a'] }), hook({ details: true }), ''],
  [hook({ details: true, on: 'failure' }), hook({ details: true }), ''],
  [{}, { secretSources: { A: 'get a' } }, ''],
  [{ secretSources: { A: 'get a' } }, { secretSources: { A: 'get b' } }, 'widened'],
  [{}, prod({ confirm: true }), 'breaking'],
  [prod({ confirm: 'Sure?' }), prod({ confirm: false }), ''],
  [prod({ callers: ['ci'] }), prod({ callers: ['ci', 'cli'] }), ''],
  [prod({ callers: ['ci'] }), prod({}), 'breaking'],
  [prod({}), prod({ envFile: '.env' }), ''],
  [prod({}), prod({ env: { VAULT_ADDR: 'elsewhere' } }), 'widened'],
  [prod({}), prod({ secretSources: { A: ['get', 'a'] } }), 'widened'],
  [{}, toolset({}), 'breaking'],
  [toolset({}), toolset({ actions: ['a', 'b'] }), 'breaking'],
  [toolset({}), toolset({ instructions: 'Push.' }), 'widened'],
])('marks the config as weaker from %j to %j', (left, right, back) => {
  expect(marksOf(compareCatalogs(catalog({}, left), catalog({}, right)))).toBe('widened')
  expect(marksOf(compareCatalogs(catalog({}, right), catalog({}, left)))).toBe(back)
})

test('shows a description word by word, with hidden characters spelt out', () => {
  const description = 'Does all\u200b\ufe01\u{e0041} it.'
  const report = reportOf(catalog({}), catalog({ description }))
  expect(FORMATS.text(report)).toContain('Does {+all\\u200b\\ufe01\\u{e0041} +}it.')
  expect(FORMATS.json(report)).toMatch(/^[\n -~]*$/)
  expect(JSON.parse(FORMATS.json(report)).actions[0].changes[0].after).toBe(description)
})

test.each([null, {}])('keeps mentions and markup inside code spans, from %j', (before) => {
  const description = 'Does @zed `` <img src=zed> [zed](http://zed.example)\n# zed <!-- zed it.'
  const markdown = asMarkdown(reportOf(catalog(before), catalog({ description })))
  const html = new MarkdownIt({ html: true, linkify: true }).render(markdown)
  expect(html).toContain('@zed')
  expect(html).not.toMatch(/<a |<img|<!--/)
  expect(html.replace(/<code>.*?<\/code>/g, '')).not.toContain('zed')
})

test('cuts a long report between lines, keeps what is widened, and says so', () => {
  const actions = Array.from({ length: 200 }, (_, index) =>
    toAction(`a${index}`, 'a.ts', {
      description: index === 199 ? 'x'.repeat(70_000) : '界'.repeat(300),
      agentTool: index === 199,
    }),
  )
  const markdown = asMarkdown(reportOf(catalog(null), { config: {}, actions }), 64_000)
  expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(64_000)
  expect(markdown).toMatch(/`a199`[^]*too long to show[^]*a new agent tool[^]*`a0`[^]*cut short/)
  expect(markdown.split('\n').filter((line) => line.split('`').length % 2 === 0)).toEqual([])
})
