import { existsSync } from 'node:fs'
import { expect, test } from 'vitest'
import { findOnPath, testWith } from '../support/programs.js'
import {
  action,
  createProject,
  generatedProject,
  isAlive,
  opsBin,
  start,
  waitFor,
} from '../support/project.js'

const IS_MAC = process.platform === 'darwin'
const AS_ON_A_MAC =
  "data:text/javascript,Object.defineProperty(process,'platform',{value:'darwin'})"

/** Under Seatbelt. On Linux, ops is told that it is on a Mac, and finds a `ps` that cannot start. */
const WITHOUT_PS = IS_MAC
  ? ['sandbox-exec', '-p', '(version 1)(allow default)', process.execPath]
  : [
      'bwrap',
      '--dev-bind',
      '/',
      '/',
      '--ro-bind',
      '/dev/null',
      '/bin/ps',
      process.execPath,
      '--import',
      AS_ON_A_MAC,
    ]

const sandboxTest = testWith(findOnPath(WITHOUT_PS[0]), 'Install bubblewrap.')

sandboxTest.each([
  ['ends when asked', "trap 'touch asked' TERM", true],
  ['must be killed', "trap '' TERM", false],
])('where ps is refused, a timeout stops a tree that %s', async (_, trap, isAsked) => {
  const project = createProject({
    '.ops/it.ts': action(
      `timeout: 3000, exclusive: true, command: "${trap}; sleep 60 & echo $! > pid; wait"`,
    ),
  })
  // Scripts are compiled for the true platform.
  await project.ops(['gen'])
  const [program, ...args] = WITHOUT_PS

  const { code, stderr } = await start(program, [...args, opsBin, 'run', 'it'], {
    cwd: project.root,
  }).done

  expect(code, stderr).toBe(124)
  await waitFor(() => !isAlive(project.read('pid')))
  expect(project.exists('asked')).toBe(isAsked)
})

sandboxTest(
  'a sandbox that sandbox-exec cannot apply is refused before anything runs',
  async () => {
    const project = await generatedProject({
      '.ops/first.ts': action("command: ': > ran'"),
      '.ops/it.ts': action("sandbox: {}, needs: ['first'], command: 'true'"),
    })
    const [program, ...args] = WITHOUT_PS
    const { stderr } = await start(program, [...args, opsBin, 'run', 'it'], { cwd: project.root })
      .done
    expect(stderr).toContain('cannot start inside another sandbox')
    expect(project.exists('ran')).toBe(false)
  },
)

test.runIf(IS_MAC)(
  'a folder typed in another case of letters is the same checkout',
  async ({ skip }) => {
    const project = await generatedProject({
      '.ops/it.ts': action(
        `inputs: { file: { type: 'path', description: 'd' } }, run: ({ root, inputs }) => [root, inputs.file]`,
      ),
    })
    const typed = project.root.toUpperCase()
    if (!existsSync(typed)) skip()
    const { data } = await project.run('it', [`--file=${typed}/a.txt`], {
      env: { OPS_ROOT: typed },
    })
    expect(data).toEqual([project.root, 'a.txt'])
  },
)
