// node-versions.txt has the oldest Node that ops supports, and one on each side of the versions in
// tools/process/loader/sync-hooks.ts, as far as conda-forge has them.
import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect } from 'vitest'
import { testWith } from '../support/programs.js'
import { action, createProject, repository, start } from '../support/project.js'

const VERSIONS = fs.readFileSync(join(repository, 'test/e2e/node-versions.txt'), 'utf8')
// A value stays whole inside quotes only if the script's zx is the one that ops has set up.
const BODY = 'agentTool: true, run: async () => `${await $`printf "${word}"`} ${process.version}`'
const SCRIPTS = {
  '.ops/_word.cjs': "exports.word = require('node:path').basename('/x/a helper')\n",
  // A CommonJS helper needs the loader in the worker too. The other script is replayed.
  '.ops/helped.ts': action(BODY, "import { $ } from 'zx'; import { word } from './_word.cjs'"),
  '.ops/replayed.ts': action(BODY, "import { $ } from 'zx'; const word: string = 'no helper'"),
}

const installation = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'ops-test-')))
afterAll(() => fs.rmSync(installation, { recursive: true }))

beforeAll(() => {
  const npm = (cwd: string, ...args: string[]): string =>
    execFileSync('npm', [...args, '--loglevel=error'], { cwd, encoding: 'utf8' }).trim()
  // Packed from a copy without `prepare`: a new build would take dist/ from under other tests.
  const source = join(installation, 'source')
  const { files } = JSON.parse(fs.readFileSync(join(repository, 'package.json'), 'utf8'))
  for (const name of ['package.json', ...files]) {
    fs.cpSync(join(repository, name), join(source, name), { recursive: true })
  }
  npm(source, 'pkg', 'delete', 'scripts.prepare')
  const tarball = join(source, npm(source, 'pack'))
  npm(installation, 'install', '--prefix=.', '--prefer-offline', '--no-audit', tarball)
})

for (const version of VERSIONS.trim().split(/\s+/)) {
  const bin = join(repository, 'test/.nodes', version, 'bin')
  const test = testWith(fs.existsSync(bin), `Node ${version}: .ci/install gets it.`)

  test(`the packed tarball does its main job on Node ${version}`, async () => {
    const project = createProject({ 'package.json': '{"devDependencies":{"ops-as-code":"*"}}' })
    fs.symlinkSync(join(installation, 'node_modules'), project.path('node_modules'))
    project.git('init', '-q')
    const ops = async (...args: string[]): Promise<string> => {
      const { code, stdout, stderr } = await start(project.path('node_modules/.bin/ops'), args, {
        cwd: project.root,
        env: { PATH: `${bin}:${process.env.PATH}` },
      }).done
      expect(code, `ops ${args.join(' ')}\n${stdout}${stderr}`).toBe(0)
      expect(stderr).not.toMatch(/\(node:\d+\)/)
      return stdout
    }

    await ops('init')
    project.write(SCRIPTS)
    await ops('gen')
    expect(JSON.parse(await ops('run', 'replayed', '--json')).data).toBe(`no helper v${version}`)
    expect(JSON.parse(await ops('call', 'helped', '{}')).data).toBe(`a helper v${version}`)
  })
}
