import { expect, test } from 'vitest'
import { addSdistRules } from '../../tools/adopt/sdist.js'
import { action, createProject } from '../support/project.js'

test('gen names the state in the .gitignore of a Python project, once', async () => {
  const project = createProject({
    'pyproject.toml': '',
    '.gitignore': 'dist\r\n*.pyc',
    '.ops/package.json': '{}',
    '.ops/a.ts': action("command: 'true'"),
  })
  expect((await project.ops(['doctor'])).stdout).toMatch(/warn +state .*sdist/)
  expect((await project.ops(['gen'])).stdout).toContain('updated .gitignore')
  expect(project.read('.gitignore')).toBe(
    'dist\r\n*.pyc\r\n# Made by ops\r\n**/.ops/.state/\r\n**/.ops/node_modules/\r\n',
  )
  expect(addSdistRules(project.root)).toEqual([])
})

test('a new .gitignore never hides the one above it, which hatchling reads until then', () => {
  const project = createProject({ '.git/HEAD': '', '.gitignore': '', 'app/pyproject.toml': '' })
  project.write({ 'app/.ops/a.ts': '' })
  expect(addSdistRules(project.path('app'))).toEqual(['../.gitignore'])
})

test('leaves alone a project that is not Python, or that has the rule', () => {
  for (const files of [{}, { 'pyproject.toml': '', '.gitignore': '/.ops/.state/\n' }]) {
    expect(addSdistRules(createProject(files).root)).toEqual([])
  }
})
