import * as fs from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { MOST_BYTES, prune } from '../../tools/process/compile-cache/entries.js'
import { makeCacheFolder } from '../../tools/process/compile-cache/folder.js'
import { findOnPath, testWith } from '../support/programs.js'
import { action, createProject, repository } from '../support/project.js'

const sandboxTest = testWith(
  findOnPath('bwrap') ?? findOnPath('sandbox-exec'),
  'Install bubblewrap: apt-get install bubblewrap',
)

/** In the real home, since the cache refuses both the temporary folder and the repository. */
function scratchHome(parent = homedir()): { HOME: string; cache: string } {
  const HOME = fs.realpathSync(fs.mkdtempSync(join(parent, '.ops-test-')))
  onTestFinished(() => fs.rmSync(HOME, { recursive: true }))
  return { HOME, cache: join(HOME, '.cache/ops-as-code') }
}

function inodesIn(folder: string): Record<string, number> {
  const names = fs.readdirSync(folder)
  return Object.fromEntries(names.map((name) => [name, fs.statSync(join(folder, name)).ino]))
}

test('is made once, for zx too, and made again where it is damaged', async () => {
  const { HOME, cache } = scratchHome()
  const project = createProject({
    '.ops/it.ts': action('run: async () => `${await $`printf hi`}`', "import { $ } from 'zx'"),
  })
  const run = async (): Promise<unknown> => (await project.run('it', [], { env: { HOME } })).data
  expect(await run()).toBe('hi')
  const made = inodesIn(cache)
  const zxSize = fs.statSync(join(repository, 'node_modules/zx/build/vendor-extra.cjs')).size
  const zxEntry = Object.keys(made).find((name) => name.endsWith(`-${zxSize}`)) ?? 'missing'
  expect(fs.statSync(join(cache, zxEntry)).mode & 0o777).toBe(0o600)
  expect(await run()).toBe('hi')
  expect(inodesIn(cache)).toEqual(made)

  for (const [index, name] of Object.keys(made).entries()) {
    const bytes = fs.readFileSync(join(cache, name))
    const cutShort = name !== zxEntry && index % 2 === 0
    fs.writeFileSync(join(cache, name), cutShort ? bytes.subarray(0, 2) : bytes.fill(7, 64, 256))
  }
  expect(await run()).toBe('hi')
  expect(inodesIn(cache)[zxEntry]).not.toBe(made[zxEntry])
})

test('a run that is the first to start its command adds to what a refused one cached, once', async () => {
  const { HOME, cache } = scratchHome()
  const project = createProject({ '.ops/it.ts': action("command: 'true'") })
  const run = (...flags: string[]) => project.ops(['run', 'it', ...flags], { env: { HOME } })
  const bytes = () =>
    fs.readdirSync(cache).reduce((sum, name) => sum + fs.statSync(join(cache, name)).size, 0)
  expect((await run('--wrong')).code).toBe(2)
  const refused = bytes()
  expect((await run()).code).toBe(0)
  expect(bytes()).toBeGreaterThan(refused + 20_000)
  const made = inodesIn(cache)
  await run()
  expect(inodesIn(cache)).toEqual(made)
})

test('a run needs no home, and makes none', async () => {
  const HOME = join(scratchHome().HOME, 'absent')
  const project = createProject({ '.ops/it.ts': action('run: () => 1') })
  expect((await project.run('it', [], { env: { HOME } })).data).toBe(1)
  expect(fs.existsSync(HOME)).toBe(false)
})

test('lives in the cache folder of the user', () => {
  const { HOME, cache } = scratchHome()
  expect(makeCacheFolder({ HOME, XDG_CACHE_HOME: 'relative' })).toBe(cache)
  expect(fs.statSync(cache).mode & 0o777).toBe(0o700)
  expect(makeCacheFolder({ XDG_CACHE_HOME: HOME })).toBe(join(HOME, 'ops-as-code'))
  expect(makeCacheFolder({})).toBeUndefined()
  expect(makeCacheFolder({ HOME, TMPDIR: HOME })).toBeUndefined()
})

test.each<[string, (home: string, cache: string) => void]>([
  ['that others may enter', (_, cache) => fs.chmodSync(cache, 0o755)],
  ['below one that others may write', (home) => fs.chmodSync(home, 0o777)],
  ['in a git repository', (home) => fs.mkdirSync(join(home, '.git'))],
  ['beside .ops/', (home) => fs.mkdirSync(join(home, '.ops'))],
  [
    'that is a link into the temporary folder',
    (_, cache) => {
      fs.rmdirSync(cache)
      fs.symlinkSync(scratchHome(tmpdir()).HOME, cache)
    },
  ],
])('refuses a folder %s', (_, change) => {
  const { HOME, cache } = scratchHome()
  const env = { HOME, TMPDIR: tmpdir() }
  expect(makeCacheFolder(env)).toBe(cache)
  change(HOME, cache)
  expect(makeCacheFolder(env)).toBeUndefined()
})

test.runIf(process.geteuid?.() === 0)("root leaves another user's home alone", () => {
  const { HOME } = scratchHome()
  fs.chownSync(HOME, 12345, 12345)
  expect(makeCacheFolder({ HOME })).toBeUndefined()
  expect(fs.readdirSync(HOME)).toEqual([])
})

test('drops the oldest entries when it is too large', () => {
  const { HOME } = scratchHome()
  for (const [age, name] of ['new', 'middle', 'old'].entries()) {
    fs.writeFileSync(join(HOME, name), '')
    fs.truncateSync(join(HOME, name), MOST_BYTES / 2)
    fs.utimesSync(join(HOME, name), 100 - age, 100 - age)
  }
  prune(HOME)
  expect(fs.readdirSync(HOME)).toEqual(['middle', 'new'])
})

sandboxTest('stays read-only in a sandbox that may write the folder around it', async () => {
  const { HOME, cache } = scratchHome()
  const project = createProject({
    '.ops/it.ts': action(`sandbox: { write: ['${HOME}/.cache'] },
      run: ({ $ }) => $\`touch ${HOME}/.cache/beside ${cache}/inside || true\``),
  })
  expect((await project.run('it', [], { env: { HOME } })).ok).toBe(true)
  expect(fs.existsSync(join(HOME, '.cache/beside'))).toBe(true)
  expect(fs.existsSync(join(cache, 'inside'))).toBe(false)
})
