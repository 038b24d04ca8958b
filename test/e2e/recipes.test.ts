import { execFileSync } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { serviceProject } from '../run/services/fixtures.js'
import { examplesIn } from '../support/manual.js'
import { findOnPath, testWith } from '../support/programs.js'
import { repository, start } from '../support/project.js'
import { openTerminal } from '../support/terminal.js'

const PAGE = 'docs/recipes.md'
const [TESTING, SERVING] = examplesIn(PAGE, 'sh').map(({ code }) => code)
const recipe = testWith(findOnPath('python3') && findOnPath('tmux'), 'Install python3 and tmux.')
const pythonTest = (claim) =>
  `import unittest\nclass Sum(unittest.TestCase):\n  def test(self): assert ${claim}\n`

async function projectWith(files) {
  const scripts = examplesIn(PAGE, 'ts').map(({ file, code }) => [file, code])
  const project = serviceProject({
    ...Object.fromEntries(scripts),
    '.gitignore': 'node_modules\n.venv\n',
    ...files,
  })
  project.install()
  project.git('init', '-qb', 'main')
  execFileSync('python3', ['-m', 'venv', '--without-pip', project.path('.venv')])
  await project.ops(['gen'])
  return { ...project, shell: (code) => start('bash', ['-ec', code], { cwd: project.root }).done }
}

recipe('a person and an agent run one test, in the virtual environment', async () => {
  const project = await projectWith({
    'README.md': '# Sum\n',
    'test_sum.py': pythonTest("__import__('sys').prefix.endswith('.venv')"),
    'test_other.py': pythonTest('False'),
  })
  const { code, stdout } = await project.shell(TESTING)
  expect([code, JSON.parse(stdout).logs]).toEqual([0, expect.stringContaining('Ran 1 test')])
  expect((await project.call('test', { names: ['-h'] })).error.code).toBe('INVALID_INPUT')
  expect(project.read('README.md')).toBe('# Sum\n')
})

recipe('a commit formats what is staged, and nothing else', async () => {
  const project = await projectWith({ 'a.js': 'let a=1', 'b.js': 'let b=1' })
  symlinkSync(join(repository, 'node_modules/.bin/prettier'), project.path('.venv/bin/prettier'))
  await project.ops(['hooks', 'install'])
  project.git('add', 'a.js')
  await project.shell('git commit -m Add')
  expect(project.git('show', 'HEAD:a.js').trim()).toBe('let a = 1;')
  expect(project.read('b.js')).toBe('let b=1')
})

recipe('the site starts after its migration, with its key', async () => {
  const project = await projectWith({
    '.env': 'SESSION_KEY=twelve-chars\n',
    'migrate.js': "require('fs').writeFileSync('schema', 'v2')",
    'server.js': `const schema = require('fs').readFileSync('schema', 'utf8')
      console.log('Listening', schema, process.env.SESSION_KEY.length)
      setInterval(() => {}, 1000)`,
  })
  const { code, stdout } = await project.shell(SERVING)
  expect([code, stdout]).toEqual([0, expect.stringMatching(/Listening v2 12[^]*ready again/)])
  expect(await project.service(['list'])).toHaveLength(0)
})

recipe('a release asks for its version, and is resumed after a no', async () => {
  const project = await projectWith({ 'test_sum.py': pythonTest('True') })
  project.git('commit', '--allow-empty', '-qm', 'First')
  project.git('init', '-q', '--bare', 'remote.git')
  project.git('remote', 'add', 'origin', project.path('remote.git'))
  project.git('push', '-qu', 'origin', 'main')
  const terminal = openTerminal(project, 'ops release')
  await terminal.shows('Version:')
  terminal.type('1.2.0', 'Enter')
  await terminal.shows('[y/N]')
  terminal.type('n', 'Enter')
  await terminal.exitCode()
  expect(project.git('ls-remote', '-q', '--tags')).toBe('')

  const [resume] = /\.ops\/ops run release --resume.*/.exec(terminal.screen())
  expect((await project.shell(`${resume} --yes`)).code).toBe(0)
  expect(project.git('ls-remote', '-q', '--tags')).toContain('v1.2.0')
})
