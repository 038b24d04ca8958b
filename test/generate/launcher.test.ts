import * as fs from 'node:fs'
import { dirname } from 'node:path'
import { expect, test } from 'vitest'
import { createProject, start } from '../support/project.js'
import { catalogOf, generate } from './catalogs.js'

const INSTALLED = 'node_modules/ops-as-code'

/** A package whose command prints how it was started. */
function installation(folder) {
  const report = `{ folder: '${folder}', args: process.argv.slice(2), cwd: process.cwd(),
    root: process.env.OPS_ROOT, path: process.env.PATH, pid: process.pid }`
  return {
    [`${folder}/bin/ops.js`]: `console.log(JSON.stringify(${report}))`,
    [`${folder}/dist/ops-cli.cjs`]: '',
  }
}

function setUp(files) {
  const project = createProject(files, { folder: 'my repo' })
  generate(project, catalogOf())
  return project
}

function link(project, path, target) {
  fs.mkdirSync(dirname(project.path(path)), { recursive: true })
  fs.symlinkSync(target, project.path(path))
}

const launch = (project, env) => start('.ops/ops', [], { cwd: project.root, env }).done
const report = async (project, env) => JSON.parse((await launch(project, env)).stdout)
const bareEnv = (project) => ({ PATH: project.path('nothing'), HOME: project.path('home') })

test("becomes node through a chain of links, with the caller's folder and arguments", async () => {
  const project = setUp(installation(INSTALLED))
  link(project, 'bin/first', '../.ops/ops')
  link(project, '../else where/second', project.path('bin/first'))
  const args = ['b c', '', "it's", '*', '$HOME']
  const cwd = project.path('../else where')
  const { child, done } = start('./second', args, { cwd, env: { OPS_ROOT: '/another' } })
  const expected = { args, cwd, root: project.root, pid: child.pid }
  expect(JSON.parse((await done).stdout)).toMatchObject(expected)
})

test('needs no program but node, and runs as "sh ops" from its own folder', async () => {
  const project = setUp(installation(INSTALLED))
  link(project, 'only/node', process.execPath)
  const options = { cwd: project.path('.ops'), env: { PATH: project.path('only'), CDPATH: '/' } }
  const { stdout, stderr } = await start('/bin/sh', ['ops'], options).done
  expect(stderr).toBe('')
  expect(JSON.parse(stdout).root).toBe(project.root)
})

test('finds the repository when .ops is a link', async () => {
  const project = setUp(installation(INSTALLED))
  fs.renameSync(project.path('.ops'), project.path('../moved'))
  link(project, '.ops', '../moved')
  expect((await report(project)).root).toBe(project.root)
})

test('prefers .ops/, the root, a parent, a clone and a renamed package, in that order', async () => {
  const renamed = 'node_modules/@acme/tasks'
  const folders = [`.ops/${INSTALLED}`, INSTALLED, `../${INSTALLED}`, '.', renamed]
  const project = setUp(Object.assign({}, ...folders.map(installation)))
  link(project, 'node_modules/.bin/ops', '../@acme/tasks/bin/ops.js')
  for (const folder of folders) {
    expect((await report(project)).folder).toBe(folder)
    project.remove(`${folder}/bin`)
  }
})

test('finds a renamed package whose command is a script, as pnpm installs it', async () => {
  const project = setUp({ ...installation('node_modules/tasks'), 'node_modules/.bin/ops': '' })
  expect((await report(project)).folder).toBe('node_modules/tasks')
})

test("says how to install, and never starts a stranger's ops", async () => {
  const stranger = 'console.log("stranger")'
  const project = setUp({ 'node_modules/ops/bin/ops.js': stranger, 'bin/ops.js': stranger })
  link(project, 'node_modules/.bin/ops', '../ops/bin/ops.js')
  const listed = '{"devDependencies":{"ops-as-code":"file:ops.tgz"}}'
  for (const [files, advice] of [
    [{}, /npm install --prefix \.ops --save-dev <git URL or tarball/],
    [{ 'package.json': '{}' }, /"npm install" there.\n.*npm add -D <git URL or tarball/],
    [{ 'package.json': listed, 'pnpm-lock.yaml': '' }, /"pnpm install" there.\n$/],
    [{ '.ops/package.json': listed }, /"npm install --prefix \.ops" there.\n$/],
  ]) {
    project.write(files)
    const stderr = expect.stringMatching(advice)
    expect(await launch(project)).toMatchObject({ code: 2, stdout: '', stderr })
  }
})

test.each([
  '.volta/bin',
  '.local/share/fnm/aliases/default/bin',
  'Library/Application Support/fnm/aliases/default/bin',
  '.local/share/mise/shims',
  '.asdf/shims',
])('finds node in ~/%s when PATH has none, and adds it to PATH', async (folder) => {
  const project = setUp(installation(INSTALLED))
  link(project, `home/${folder}/node`, process.execPath)
  const { path } = await report(project, bareEnv(project))
  expect(path).toBe(`${project.path('nothing')}:${project.path(`home/${folder}`)}`)
})

test('takes the newest node of nvm, by number', async () => {
  const project = setUp(installation(INSTALLED))
  for (const version of ['v18.1.0', 'v22.3.0', 'v8.9.0']) {
    link(project, `home/.nvm/versions/node/${version}/bin/node`, process.execPath)
  }
  expect((await report(project, bareEnv(project))).path).toMatch(/v22\.3\.0\/bin$/)
})

test('says how to install node when there is none', async () => {
  const project = setUp(installation(INSTALLED))
  // The machine that runs this test may well have node in a system folder.
  const launcher = project.read('.ops/ops').replace(/\/opt\/homebrew.*;/, '/nowhere;')
  project.write({ '.ops/ops': launcher })
  const stderr = expect.stringContaining('https://nodejs.org')
  expect(await launch(project, bareEnv(project))).toMatchObject({ code: 2, stderr })
})

test("a new linked work tree borrows the main checkout's installation, if it wants the same version", async () => {
  const manifest = (version) => JSON.stringify({ devDependencies: { 'ops-as-code': version } })
  const project = setUp({
    ...installation(INSTALLED),
    '.gitignore': 'node_modules',
    'package.json': manifest('1.0.0'),
  })
  project.git('init', '-q')
  project.git('add', '.')
  project.git('commit', '-qm', 'first')
  project.git('worktree', 'add', '-q', '--detach', '../other tree')
  const tree = { root: project.path('../other tree') }
  // As git sets it for a hook.
  const env = { GIT_DIR: project.path('.git/worktrees/other-tree') }

  const { root, path } = await report(tree, env)
  expect([root, path.split(':')[0]]).toEqual([tree.root, project.path('node_modules/.bin')])

  project.write({ '../other tree/package.json': manifest('2.0.0') })
  const { code, stderr } = await launch(tree, env)
  expect([code, stderr]).toEqual([2, expect.stringMatching(/another version[^]*npm install/)])
})
