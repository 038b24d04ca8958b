import * as fs from 'node:fs'
import { expect, test } from 'vitest'
import { planChanges } from '../../tools/generate/plan.js'
import { createProject } from '../support/project.js'
import { catalogOf, everyKind, generate } from './catalogs.js'

const TOOLS = '.ops/generated/tools'

test('plans every file without writing one', () => {
  const project = createProject()
  expect(planChanges(project.root, everyKind).map(({ path }) => path)).toEqual([
    '.ops/ops',
    '.ops/.gitattributes',
    '.ops/generated/actions.json',
    `${TOOLS}/bare.json`,
    `${TOOLS}/all_inputs.json`,
    `${TOOLS}/typed.json`,
    '.ops/generated/panel.json',
    '.ops/generated/actions.d.ts',
    'README.md',
    '.ops/README.md',
  ])
  expect(fs.readdirSync(project.root)).toEqual([])
})

test('plans nothing for fresh files, even if they were checked out with CRLF', () => {
  const project = createProject()
  const paths = generate(project).map((change) => change.replace('create ', ''))
  expect(generate(project)).toEqual([])
  for (const path of paths) project.write({ [path]: project.read(path).replaceAll('\n', '\r\n') })
  expect(generate(project)).toEqual([])
})

test('repairs a damaged file and a launcher that lost its executable bit, and no other', () => {
  const project = createProject()
  generate(project)
  project.write({ [`${TOOLS}/bare.json`]: '<<<<<<< HEAD' })
  fs.chmodSync(project.path('.ops/ops'), 0o640)
  expect(generate(project)).toEqual(['update .ops/ops', `update ${TOOLS}/bare.json`])
  expect(fs.statSync(project.path('.ops/ops')).mode & 0o777).toBe(0o750)
})

test("removes the specs of actions that are gone, and nobody else's files", () => {
  const project = createProject()
  generate(project)
  const spec = project.readJson(`${TOOLS}/bare.json`)
  project.write({
    [`${TOOLS}/copy.json`]: JSON.stringify(spec),
    [`${TOOLS}/extended.json`]: JSON.stringify({ ...spec, name: 'extended', owner: 'me' }),
    [`${TOOLS}/theirs.json`]: JSON.stringify({ ...spec, name: 'theirs', output: {} }),
    [`${TOOLS}/broken.json`]: '{',
    [`${TOOLS}/folder.json/notes.md`]: 'mine',
  })
  generate(project, catalogOf())
  expect(fs.readdirSync(project.path(TOOLS)).sort()).toEqual(
    ['broken', 'copy', 'extended', 'folder', 'theirs'].map((name) => `${name}.json`),
  )
})

test('names every file that is in the way, in one error', () => {
  const project = createProject({
    '.ops/ops': '#!/bin/sh\necho mine\n',
    '.ops/README.md': '# Mine\n',
    '.ops/generated/tools': 'a file',
    'README.md/inside': '',
  })
  const plan = () => planChanges(project.root, everyKind)
  expect(plan).toThrow(expect.objectContaining({ code: 'INVALID_DEFINITION' }))
  expect(plan).toThrow(/\.ops\/ops was not written by ops gen.*Rename or delete/)
  expect(plan).toThrow('.ops/README.md was not written by ops gen')
  expect(plan).toThrow(`${TOOLS}/bare.json needs a folder where there is a file`)
  expect(plan).toThrow('README.md is a folder')
})
