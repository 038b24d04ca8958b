import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { Redactor } from '../../../tools/policy/redaction/redactor.js'
import { ReadableLog } from '../../../tools/run/output/readable-log.js'
import { RunLog } from '../../../tools/state/run-log.js'
import { action, createProject, opsBin, start, workflow } from '../../support/project.js'

const SECRET = 'mango-7731-orchard'
const redactor = new Redactor([SECRET])

function logs(columns?: number) {
  const project = createProject()
  let count = 0
  return () => {
    const width = columns === undefined ? undefined : () => columns
    const log = new ReadableLog(new RunLog(project.root, `run-${count++}`), redactor, width)
    const path = project.path(log.summary().logFile ?? '')
    return { log, read: () => readFileSync(path) }
  }
}

test.each([
  ['a\r\nb\r\r\n', 'a\nb\n'],
  ['10%\r\x1b[K60%\r\x1b[K100%\r\n', '100%\n'],
  ['[    ] 构建\r[ OK ]\r\n', '[ OK ] 构建\n'],
  ['wait |\b/\b-\b \bdone', 'wait done'],
  ['working\r       \rok\r\n', 'ok\n'],
  ['\x1b[32mok\x1b[0m \x1b]8;;x://a\x07b\x1b]8;;\x1b\\\x1b[?25h\r\n', '\x1b[32mok\x1b[0m b\n'],
  ['\x1b[31m1%\x1b[0m\r\x1b[32m9%\x1b[0m\r\n', '\x1b[32m9%\x1b[0m\n'],
  ['top\r\na 1\r\nb 1\r\n\x1b[2Aa 2\r\nb 2\r\n\x1b[1A\x1b[2K\x1b[1A\x1b[2Kend\r\n', 'top\nend\n'],
  [`kept\r\n${'x'.repeat(30)}\r\n\x1b[1A\x1b[K\x1b[1A\x1b[Kend\r\n`, 'kept\nend\n'],
  ['first\r\n\x1b[H\x1b[2Jsecond\r\n\x1bcthird\r\n', 'first\nsecond\nthird\n'],
  ['a\r\n\x1b[?1049h\x1b[2;3Hold\x1b[2;3Hnew\x1b[?1049lb\r\n', 'a\n\n  new\nb\n'],
  ['one\x1b7\x1b[24;0f50%\x1b8\r\ntwo\r\n', 'one\ntwo\n'],
  ['......7731-orchard\rmango-\r\n', '***\n'],
  ['gone\r\x1b[K', ''],
])('logs %j from a terminal as %j, wherever it is cut', (output, expected) => {
  const open = logs(20)
  const bytes = Buffer.from(output)
  for (let cut = 0; cut < bytes.length; cut++) {
    const { log, read } = open()
    log.write('stdout', bytes.subarray(0, cut))
    log.summary()
    log.write('stdout', bytes.subarray(cut))
    expect([log.close().logs, String(read())]).toEqual([expected, expected])
  }
})

test.each(['a\r\nb\r\n\xe9 \xff\xc3', '\x1b[1mbold\x1b[0m\n', '\0\x1b[2J\r\b\xff\n\rx\x1b'])(
  'logs %j from a pipe unchanged',
  (output) => {
    const { log, read } = logs()()
    for (const byte of Buffer.from(output, 'latin1')) log.write('stdout', Buffer.of(byte))
    log.close()
    expect(read().toString('latin1')).toBe(output)
  },
)

test('no mix of codes leaves anything but colours, and the Result agrees with the file', () => {
  const open = logs(10)
  const codes = [...'ABCDEFGHJKPX@dsu'].flatMap((final) => [`\x1b[${final}`, `\x1b[2${final}`])
  const piece = fc.constantFrom(
    'text',
    'é',
    '\r',
    '\r\n',
    '\b',
    '\x1b7',
    '\x1b8',
    '\x1bM',
    ...codes,
  )
  fc.assert(
    fc.property(fc.array(piece, { size: 'medium' }), (pieces) => {
      const { log, read } = open()
      for (const piece of pieces) log.write('stdout', Buffer.from(piece))
      expect(log.close().logs).toBe(String(read()))
      expect(String(read())).toMatch(/^[texé \n]*$/)
    }),
    { seed: 6, numRuns: 200 },
  )
})

test('the file soon has the line that is being drawn', async () => {
  const { log, read } = logs()()
  log.write('stdout', Buffer.from('start\nName? '))
  expect(String(read())).toBe('start\nName? ')
  log.write('stdout', Buffer.from('\r\x1b[K10%\r20%'))
  await vi.waitFor(() => expect(String(read())).toBe('start\n20%'))
  log.close()
})

test("an agent gets plain text, and a step's redrawn line keeps its label", async () => {
  const project = createProject({
    shown: '\x1b[1;32mpassed\x1b[0m\r\n10%\r\x1b[K100%\n......7731-orchard\rmango-\n',
    '.ops/text.ts': action("agentTool: true, command: 'cat shown'"),
    '.ops/lines.ts': action("agentTool: true, outputFormat: 'lines', command: 'cat shown'"),
    '.ops/fails.ts': action("agentTool: true, run() { throw new Error('\\x1b[31mred\\x1b[0m') }"),
    '.ops/both.ts': workflow("agentTool: true, steps: { one: { uses: 'text' } }"),
  })
  await project.ops(['gen'])
  const call = async (tool: string): Promise<unknown> =>
    JSON.parse((await project.ops(['call', tool, '{}'], { env: { API_TOKEN: SECRET } })).stdout)
  const [text, lines, fails, both] = await Promise.all(['text', 'lines', 'fails', 'both'].map(call))
  expect(text).toMatchObject({ data: 'passed\n100%\n***\n', logs: 'passed\n100%\n***\n' })
  expect(lines).toMatchObject({ data: ['passed', '100%', '***'] })
  expect(fails).toMatchObject({ error: { message: expect.stringMatching(/ red$/m) as string } })
  expect(JSON.stringify(both)).toContain('[one] passed\\n[one] 100%\\n[one] ***\\n')
  expect(JSON.stringify([fails, both])).not.toMatch(/\\u001b|\\r/)
})

test("ops logs leaves a terminal's colours out of a pipe", async () => {
  const project = createProject({
    shown: '\x1b[32mpassed\x1b[0m\n',
    '.ops/it.ts': action("command: 'cat shown'"),
  })
  const line = `"${process.execPath}" "${opsBin}" run it`
  await start('script', ['-qec', line, '/dev/null'], { cwd: project.root, input: null }).done
  expect((await project.ops(['logs', 'last'])).stdout).toBe('passed\n')
  const forced = await project.ops(['logs', 'last'], { env: { FORCE_COLOR: '1' } })
  expect(forced.stdout).toBe('\x1b[32mpassed\x1b[0m\n')
})
