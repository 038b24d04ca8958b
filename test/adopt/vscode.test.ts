import { parse } from 'jsonc-parser'
import { expect, test } from 'vitest'
import { action, generatedProject, start } from '../support/project.js'

const TASKS = '.vscode/tasks.json'
const OWN = `\ufeff{\r\n\t// Mine\r\n\t"version": "2.0.0",\r\n\t"tasks": [\r\n\t\t{ "label": "ops: taken", "command": "make" }, // keep\r\n\t],\r\n}\r\n`
const tasksOf = (project) => parse(project.read(TASKS)).tasks

test('adds a task for each action, fills editor inputs, and keeps the rest of the file', async () => {
  const project = await generatedProject({
    [TASKS]: OWN,
    '.ops/taken.ts': action("command: 'true'"),
    '.ops/in-ci.ts': action("command: 'true', callers: ['ci'], on: { dispatch: true }"),
    '.ops/quote.ts': action(`
      inputs: {
        file: { type: 'path', description: 'A file', required: true, editor: 'file' },
        someText: { type: 'text', description: 'Text', required: true, editor: 'selectedText' },
      },
      command: ['printf', '%s|%s', '\${file}', '\${someText}']`),
  })
  project.install()
  const { stdout, stderr } = await project.ops(['vscode', 'install'])
  expect([stdout, stderr]).toEqual([
    expect.stringContaining('added 1 task'),
    expect.stringContaining('"ops: taken"'),
  ])

  // As VS Code starts a process task.
  const values = { workspaceFolder: project.root, file: project.path('a b'), selectedText: '-$(x)' }
  const { command, args } = tasksOf(project)[1]
  const [program, ...words] = [command, ...args].map((word) =>
    word.replace(/\$\{(\w+)\}/, (_, name) => values[name]),
  )
  expect((await start(program, words, { cwd: project.root }).done).stdout).toMatch(/a b\|-\$\(x\)/)

  expect((await project.ops(['vscode', 'install'])).stdout).toContain('is up to date')
  const { skipped } = JSON.parse((await project.ops(['import', '--json'])).stdout)
  expect(skipped).toMatchObject([
    { name: 'ops: quote', reason: expect.stringMatching(/ops wrote/) },
  ])

  project.remove('.ops/quote.ts')
  project.remove('.ops/ops-taken.ts')
  expect((await project.ops(['vscode', 'install'])).stdout).toContain('removed 1 task')
  expect(project.read(TASKS)).toBe(OWN)
})

test('an optional input of the editor has a task that needs no value for it', async () => {
  const note = (inputs) => ({ '.ops/note.ts': action(`inputs: { ${inputs} }, command: 'true'`) })
  const project = await generatedProject(
    note(`file: { type: 'path', description: 'A file', editor: 'file' },
      text: { type: 'text', description: 'Text', editor: 'selectedText' }`),
  )
  await project.ops(['vscode', 'install'])
  expect(tasksOf(project).map(({ label, args }) => [label, ...args.slice(2)])).toEqual([
    ['ops: note', '--file=${file}'],
    ['ops: note (selection)', '--file=${file}', '--text=${selectedText}'],
    ['ops: note (no file)'],
  ])
  expect((await project.ops(['vscode', 'install'])).stdout).toContain('is up to date')

  project.write(note(''))
  await project.ops(['vscode', 'install'])
  expect(tasksOf(project)).toMatchObject([{ label: 'ops: note', args: ['run', 'note'] }])
})

test("updates its own fields, keeps the user's, and leaves a broken file alone", async () => {
  const project = await generatedProject({ '.ops/a.ts': action("command: 'true'") })
  await project.ops(['vscode', 'install'])
  const [task] = tasksOf(project)
  const edited = { version: '2.0.0', tasks: [{ ...task, detail: 'old', group: 'build' }] }
  project.write({ [TASKS]: JSON.stringify(edited) })
  await project.ops(['vscode', 'install'])
  expect(tasksOf(project)).toEqual([{ ...task, group: 'build' }])

  project.write({ [TASKS]: '{ "tasks": [ }' })
  const stderr = expect.stringContaining('line 1, column 14')
  expect(await project.ops(['vscode', 'install'])).toMatchObject({ code: 2, stderr })
  expect(project.read(TASKS)).toBe('{ "tasks": [ }')
})
