import { symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { action, createProject } from '../../support/project.js'

const runBody = (body, preamble = '') =>
  createProject({ '.ops/it.ts': action(`async run({ $ }) {\n${body}\n}`, preamble) }).run('it')

test('values stay literal in the $ of the context, an imported $, $.sync and a pipe', async () => {
  const result = await runBody(
    `const v = '$(echo run) "a  b"'
    return [
      (await $\`printf %s "\${v}"\`).stdout,
      (await imported\`printf %s '\${v}'\`).stdout,
      $.sync\`printf %s "\${v}"\`.stdout,
      (await $\`true\`.pipe\`printf %s "\${v}"\`).stdout,
      (await $\`printf %s "\${$\`printf %s \${v}\`}"\`).stdout,
    ]`,
    "import { $ as imported } from 'zx'",
  )
  expect(result.data).toEqual(Array(5).fill('$(echo run) "a  b"'))
})

test('a script goes on after it catches a failed $.sync', async () => {
  const result = await runBody(`const codes = [$.sync({ nothrow: true })\`exit 2\`.exitCode]
    try { $.sync\`exit 3\` } catch ({ exitCode }) { codes.push(exitCode) }
    await $\`true\`
    return codes`)
  expect(result).toMatchObject({ ok: true, data: [2, 3] })
})

test('a list keeps its boundaries, thousands of them too', async () => {
  const result = await runBody(`
    const many = Array.from({ length: 12000 }, (_, i) => 'f ' + i)
    return [(await $\`printf '[%s]' \${['a', 'b c', "it's"]}\`).stdout, (await $\`printf '%s\\\\n' \${many}\`.quiet()).lines().length]`)
  expect(result.data).toEqual(["[a][b c][it's]", 12000])
})

test.each(['${undefined}', '${["a", undefined]}'])(
  'refuses %s, at the line of the script',
  async (value) => {
    const { error, logs } = await runBody(`await $\`echo ${value}\`.nothrow()`)
    expect(error.message).toMatch(/^\.ops\/it\.ts:5:\d+ A value put into \$ is undefined/)
    expect(logs).toBe('')
  },
)

test('a command finds stdin closed, unless the script feeds it', async () => {
  const result = await runBody(`
    const written = $\`cat\`
    written.stdin.write('wri')
    setTimeout(() => written.stdin.end('tten'), 50)
    return [(await written).stdout, (await $\`cat\`).stdout, (await $({ input: 'given' })\`cat\`).stdout,
      (await $\`sleep 0.1; printf piped\`.pipe($\`cat\`)).stdout, (await $\`sleep 0.1; printf again\`.pipe\`cat\`).stdout]`)
  expect(result.data).toEqual(['written', '', 'given', 'piped', 'again'])
})

test('streams output unchanged, except that of a quiet command', async () => {
  const result = await runBody(
    'await $`printf a`; await $`printf hidden`.quiet(); await $`printf b`',
  )
  expect(result.logs).toBe('ab')
})

test('a character that straddles two reads stays whole', async () => {
  const result = await runBody(
    "return (await $`printf '\\\\344\\\\270'; sleep 0.1; printf '\\\\255'`).lines()",
  )
  expect(result.data).toEqual(['中'])
})

test('printing more than 10 MB is fine, and reading it is not', async () => {
  const flood = '$`head -c 11000000 /dev/zero`'
  expect(await runBody(`await ${flood}; return 'done'`)).toMatchObject({ ok: true, data: 'done' })
  expect(await runBody(`return (await ${flood}).stdout.length`)).toMatchObject({
    code: 2,
    error: { code: 'LIMIT_EXCEEDED' },
  })
})

test.each(["command: 'echo hi'", 'run: ({ $ }) => $`echo ${"a b"}`'])(
  'says that bash is missing for %s',
  async (body) => {
    const project = createProject({ '.ops/it.ts': action(body), 'bin/.keep': '' })
    symlinkSync('/bin/sh', project.path('bin/sh'))
    const { error } = await project.run('it', [], { env: { PATH: project.path('bin') } })
    expect(error).toMatchObject({
      code: 'UNAVAILABLE',
      message: expect.stringContaining('bash is not on PATH'),
    })
  },
)

test('the parser is loaded only by a command that has a value and more than plain words', async () => {
  const project = createProject({
    '.ops/it.ts': action(
      `async run({ $ }) {
        const { cache } = createRequire(import.meta.url)
        const isLoaded = () => Object.keys(cache).some((file) => file.endsWith('unbash.cjs'))
        await $\`echo "$(echo no value)"\`
        await $\`echo 'a (b)' --name=\${'c d'} 2>&1 | cat\`
        const afterPlainWords = isLoaded()
        await $\`echo "\${'c d'}"\`
        return [afterPlainWords, isLoaded()]
      }`,
      "import { createRequire } from 'node:module'",
    ),
  })
  expect((await project.run('it')).data).toEqual([false, true])
})
