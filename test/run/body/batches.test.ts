import { expect, test } from 'vitest'
import { action, createProject, workflow } from '../../support/project.js'

const FILES = "inputs: { files: { type: 'path', list: true, rest: true, description: 'Files' } }"
const FOLDER = `src/${`${'long'.repeat(50)}/`.repeat(4)}`
// Over 2 MB together: more than a call's inputs may be, and than Linux gives one command.
const NAMES = Array.from({ length: 2700 }, (_, n) => `${FOLDER}${n}.ts`).sort()

test('any number of staged paths reaches a tool, each once', async () => {
  const bodies = {
    lines: "command: ['printf', '%s\\\\n', '${files}'], outputFormat: 'lines'",
    json: `command: 'echo "$INPUT_FILES"', outputFormat: 'json'`,
    fails: `command: 'echo $# >> counts; [ -e failed ] || { touch failed; exit 5; }'`,
    script:
      "run: ({ $, inputs }) => $`printf '%s\\\\n' ${inputs.files}`.quiet(), outputFormat: 'lines'",
    slow: "command: 'sleep 0.1', timeout: 300",
  }
  const steps = Object.keys(bodies).map(
    (id) => `${id}: { uses: '${id}', staged: { files: 'src/**' } }`,
  )
  const project = createProject({
    ...Object.fromEntries(NAMES.map((name) => [name, ''])),
    ...Object.fromEntries(
      Object.entries(bodies).map(([id, body]) => [`.ops/${id}.ts`, action(`${FILES}, ${body}`)]),
    ),
    '.ops/all.ts': workflow(`steps: { ${steps.join()} }`),
    '.ops/count.ts': action(`${FILES}, command: ['sh', '-c', 'echo $#', 'sh', '\${files}']`),
  })
  project.git('init', '-q')
  project.git('add', 'src')

  const { data, error, exitCode } = await project.run('all')
  for (const id of ['lines', 'json', 'script'])
    expect(String(data[id].data) === String(NAMES), id).toBe(true)
  const counts = project.read('counts').trim().split('\n').map(Number)
  expect(counts.reduce((sum, count) => sum + count)).toBe(NAMES.length)
  expect(error.message).toContain(`in ${counts.length} batches, of which 1 failed`)
  expect(error.message).toContain('its timeout of 300 ms')
  expect(exitCode).toBe(5)
  const { inputs } = project.audit().find(({ actionId }) => actionId === 'lines')
  expect(inputs.files.slice(999)).toEqual([NAMES[999], '(and 1700 more)'])

  const given = await project.run('count', ['--', ...NAMES.slice(0, 400)])
  expect(given.data).toBe('400\n')
})
