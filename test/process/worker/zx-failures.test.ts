import { expect, test } from 'vitest'
import { action, createProject } from '../../support/project.js'

const script = (body) => `async run({ $ }) {\n${body}\n}`
const runFields = (fields) => createProject({ '.ops/it.ts': action(fields) }).run('it')

test.each([
  [script('process.exitCode = 3'), 'process.exitCode to 3'],
  [script("$`exit 3`.timeout('9s'); await $`sleep 5`"), '`exit 3` exited'],
  [script('await $`sleep 0.1; exit 3`.pipe`true`.pipe`cat`'), '`sleep 0.1; exit 3` exited'],
  [script("await $`sh -c ${'exit 3'} | cat`"), '`sh -c exit 3`, part 1 of a pipe'],
  [script('$.sync`exit 3`'), '`exit 3` exited'],
  ["command: 'true | (exit 3) | cat'", '`(exit 3)`, part 2 of a pipe'],
])('%s fails the run', async (fields, message) => {
  const { error, exitCode } = await runFields(fields)
  expect([error?.message, exitCode]).toEqual([expect.stringContaining(message), 3])
})

test('a handled failure and a closed reader do not, and a missing await is named', async () => {
  const { error, data, logs } = await runFields(
    script(`const codeOf = (command) => command.then(() => 0, ({ exitCode }) => exitCode)
    const data = [
      await codeOf($\`exit 3\`.pipe\`cat\`),
      await codeOf($\`exit 4\`.pipe('file')),
      await codeOf($\`echo a\`.pipe('file')),
      await codeOf($\`exit 5\`.nothrow().pipe\`cat\`),
      await codeOf($\`yes\`.pipe\`cat\`.pipe\`head -1\`),
      await codeOf($\`trap '' PIPE; yes\`.pipe\`head -1\`),
      await codeOf($\`yes | head -1\`),
      $.sync\`yes | head -1\`.exitCode,
    ]
    $\`sleep 2\`
    return data`),
  )
  expect({ error, data }).toEqual({ error: null, data: [3, 4, 0, 0, 0, 0, 0, 0] })
  expect(logs).toMatch(/`sleep 2` still runs.*await/)
})

test('the streams of a command can be opened by name', async () => {
  const { data, error } = await runFields(
    script(`const copy = ['sh', '-c', 'sleep 0.05; cat /dev/stdin > /dev/stdout; echo e > /dev/stderr']
    const all = [await $({ input: 'a' })\`\${copy}\`, $.sync({ input: 'b' })\`\${copy}\`,
      await $\`printf c\`.pipe\`\${copy}\`, await $\`\${copy}\`]
    return all.map(({ stdout, stderr }) => stdout + stderr)`),
  )
  expect(error ?? data).toEqual(['ae\n', 'be\n', 'ce\n', 'e\n'])
})

test("a Node program's last output arrives whole", async () => {
  const { data } = await runFields(
    script(`const code = 'console.log("~".repeat(2e6)); process.exit()'
    return [await $\`node -e \${code}\`.quiet(), $.sync({ quiet: true })\`node -e \${code}\`]
      .map(({ stdout }) => stdout.length)`),
  )
  expect(data).toEqual([2_000_001, 2_000_001])
})
