import { symlinkSync } from 'node:fs'
import MarkdownIt from 'markdown-it'
import { expect, test } from 'vitest'
import { notesAsHtml, notesAsMarkdown } from '../../tools/generate/notes.js'
import { requiresMore } from '../../tools/review/rules/requires.js'
import { action, config, createProject } from '../support/project.js'
import { catalogOf, generate } from './catalogs.js'

const render = (text: string) => new MarkdownIt({ html: true }).render(text)

test('the catalog says where to start, what to install, what to copy and what uses what', () => {
  const project = createProject()
  const definitions = {
    build: { command: 'make', notes: '\n    Takes **long**.\n\n    - once\n  ' },
    helper: { internal: true, needs: ['build'], requires: ['docker'], command: 'true' },
    check: { steps: { a: { uses: 'build' } } },
    deploy: {
      needs: ['helper'],
      command: 'true',
      inputs: { to: { type: 'string', description: 'Where', required: true } },
      examples: [{ description: 'To staging', inputs: { to: "it's here" } }],
    },
  }
  generate(project, catalogOf(definitions, { startHere: ['deploy', 'build'] }))
  const page = project.read('.ops/README.md')
  expect(page).toMatch(/## Start here\n\n1\. \[`deploy`\].*--to='it'\\''s here'`\n2\. \[`build`\]/)
  expect(page).toContain(
    '| `docker` | <https://docs.docker.com/get-docker/> | [`deploy`](#ops-deploy) |',
  )
  expect(page).toContain('Example: To staging\n\n```sh\n.ops/ops run deploy --to=')
  expect(page).toContain(
    '- Used by: [`check`](#ops-check) (as a step), [`deploy`](#ops-deploy) (indirectly)',
  )
  expect(page).toContain('Takes **long**.\n\n- once')
  expect(page + project.read('README.md')).not.toMatch(/Helper|run helper/)
  for (const [, id] of page.matchAll(/\]\(#(.*?)\)/g)) expect(page).toContain(`<a id="${id}">`)
})

test.each([
  '```sh\nnever closed',
  'Text\n\n~~~~\n```',
  '- item\n  ```\n  open',
  '<!-- open',
  '<details><script>alert(1)</script>',
  'a \\\\<b onclick=x> `<` <i>',
  '# Title\nUnder\n===\n> ## Quoted\n\n- Item\n  ---',
  '<!-- prettier-ignore-end -->\r\n<!-- ops:end -->',
])('the notes %j leave the page around them alone', (notes) => {
  const html = render(`${notesAsMarkdown(notes)}\n\n### Next`)
  expect(html).toMatch(/<h3>Next<\/h3>\n$/)
  expect(html.replace('<h3>Next</h3>', '')).not.toMatch(/<(h[123]|!--|details|script|b |i>)/)
})

test('notes keep their code and links, and give the panel no script and no fetch', () => {
  const kept = 'Use `<id>`, see <https://example.com>.\n\n```\n# a <b>\n```'
  expect(notesAsMarkdown(kept)).toBe(kept)
  const html = notesAsHtml(
    '[a](javascript:alert(1)) [b](data:text/html,x) ![c](https://example.com/c) <img src=x> deploy.sh',
  )
  expect(html.match(/<(a|img) [^ >]*/g)).toEqual(['<a href="https://example.com/c"'])
})

test('the table follows `readme`, and leaves the old file as it was before', () => {
  const project = createProject({ 'README.md': '# Mine\r\n' })
  const withReadme = (readme?: string | false) =>
    generate(project, catalogOf({ a: { command: 'true' } }, { readme }))
  withReadme()
  withReadme('./docs/tasks.md')
  expect(project.read('README.md')).toBe('# Mine\r\n')
  expect(project.read('docs/tasks.md')).toMatch(/\(\.\.\/\.ops\/a\.ts\)[^]*\(\.\.\/\.ops\/README/)
  project.write({ 'README.md': '<!-- ops:start -->\n' })
  expect(withReadme(false)).toContain('remove docs/tasks.md')
  expect(withReadme(false)).toEqual([])

  project.remove('README.md')
  symlinkSync('docs/tasks.md', project.path('README.md'))
  withReadme('docs/tasks.md')
  expect(withReadme('docs/tasks.md')).toEqual([])
})

test('ops gen gives the line of each wrong example, range and setting', async () => {
  const project = createProject({
    '.ops/ops.config.ts': config("startHere: ['bad', 'bda', 'inner'],\nreadme: '../x.md'"),
    '.ops/inner.ts': action("command: 'true', internal: true, requires: ['docker compose']"),
    '.ops/bad.ts': action(`command: 'true', requires: [{ command: 'a', version: '>=1, <2' }],
      inputs: { count: { type: 'integer', description: 'N', required: true }, file: { type: 'path', description: 'F' } },
      examples: [
        { description: 'One', inputs: { count: 'x', file: '../y' } },
        { description: 'Two', inputs: { cuont: 1 } } ]`),
  })
  const { code, stderr } = await project.ops(['gen'])
  expect(code).toBe(2)
  for (const line of [
    /bad\.ts:4:\d+ ">=1, <2" is not a range/,
    /bad\.ts:7:\d+ in the example "One", "count" must be a whole number/,
    /bad\.ts:7:\d+ in the example "One", "file" must be a path from/,
    /bad\.ts:8:\d+ .*"cuont" is not an input of bad\. Did you mean "count"/,
    /bad\.ts:8:\d+ the example "Two" lacks "count"/,
    /inner\.ts:4:\d+ .*without arguments/,
    /config\.ts:2:\d+ "bda" is not an action/,
    /config\.ts:2:\d+ "inner" is internal/,
    /config\.ts:3:1 "\.\.\/x\.md" is outside/,
  ]) {
    expect(stderr).toMatch(line)
  }
})

test('--help and ops show have the examples and the notes, which cannot steer a terminal', async () => {
  const project = createProject({
    '.ops/a.ts': action(`command: 'echo $INPUT_N', notes: 'First\\n\\x1b[2JSecond',
      inputs: { n: { type: 'integer', description: 'N' } },
      examples: [{ description: 'Three', inputs: { n: 3 } }]`),
  })
  for (const command of ['run a --help', 'show a']) {
    const { stdout } = await project.ops(command.split(' '))
    expect(stdout).toMatch(/# Three\n {2}\.ops\/ops run a --n=3\n\nNotes:\n {2}First\n +\[2JSecond/)
  }
})

test('ops diff marks a requirement only where it shuts out a machine', () => {
  const go = (version: string) => [{ command: 'go', version }]
  expect(requiresMore(undefined, ['go'])).toBe(true)
  expect(requiresMore(['go'], go('>=1.21'))).toBe(true)
  expect(requiresMore(go('>=1.21'), go('>=1.22'))).toBe(true)
  expect(requiresMore(go('>=1.22'), go('>=1.21'))).toBe(false)
  expect(requiresMore(go('>=1.22'), [{ command: 'go', hint: 'brew install go' }])).toBe(false)
  expect(requiresMore(['go'], undefined)).toBe(false)
})
