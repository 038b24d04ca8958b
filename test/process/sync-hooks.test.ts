import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { hasSoundSyncHooks } from '../../tools/process/loader/sync-hooks.js'
import { repository } from '../support/project.js'

test('trusts module.registerHooks from the versions that tsx does', () => {
  const folder = join(repository, 'node_modules/tsx/dist')
  const tsx = readdirSync(folder)
    .filter((name) => name.endsWith('.mjs'))
    .map((name) => readFileSync(join(folder, name), 'utf8'))
  expect(tsx.some((code) => code.includes('[[22,22,3],[24,11,1],[25,1,0],[26,0,0]]'))).toBe(true)

  const sound = ['22.22.3', '22.23.0', '24.11.1', '24.12.0', '25.1.0', '26.0.0', '27.0.0-pre']
  const unsound = ['20.19.0', '22.17.1', '22.22.2', '23.11.1', '24.10.0', '24.11.0', '25.0.9']
  expect([...sound, ...unsound].filter(hasSoundSyncHooks)).toEqual(sound)
})
