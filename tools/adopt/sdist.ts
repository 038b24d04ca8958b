// Keeps what ops makes out of a Python source package. hatchling packs every file that one .gitignore
// does not name, the nearest to pyproject.toml, and reads no other rule of git's.
import { existsSync } from 'node:fs'
import { join, relative } from 'node:path'
import { textIfThere } from '../base/files.js'
import { OPS_FOLDER } from '../catalog/paths.js'
import { editFile, lineEndingOf } from './edit-file.js'
import { findPlace, foldersUpFrom } from './init/place.js'

export interface MissingRules {
  /** A .gitignore, from the root. */
  path: string
  rules: string[]
}

export function missingSdistRules(root: string): MissingRules[] {
  const { top } = findPlace(root)
  const folders = foldersUpFrom(root).filter((folder) => folder.startsWith(top))
  const has = (name: string) => (folder: string) => existsSync(join(folder, name))
  const names = ['.state', ...(has(`${OPS_FOLDER}/package.json`)(root) ? ['node_modules'] : [])]
  const byPath = new Map<string, MissingRules>()
  for (const project of folders.filter(has('pyproject.toml'))) {
    const folder = folders.slice(folders.indexOf(project)).find(has('.gitignore')) ?? project
    const path = relative(root, join(folder, '.gitignore'))
    const lines = (textIfThere(join(root, path)) ?? '')
      .split('\n')
      .map((line) => line.trim().replace(/\/$/, ''))
    const rules = names.flatMap((name) => {
      const rule = `**/${OPS_FOLDER}/${name}`
      const exact = relative(project, join(root, OPS_FOLDER, name))
      const spellings = [rule, name, `**/${name}`, exact, `/${exact}`]
      return spellings.some((each) => lines.includes(each)) ? [] : `${rule}/`
    })
    if (rules.length > 0) byPath.set(path, { path, rules })
  }
  return [...byPath.values()]
}

/** Gives the files that it changed, from the root. */
export function addSdistRules(root: string): string[] {
  return missingSdistRules(root).map(({ path, rules }) => {
    editFile(root, path, (text) => {
      const lines = [...(/[^\n]$/.test(text) ? [''] : []), '# Made by ops', ...rules, '']
      return text + lines.join(lineEndingOf(text))
    })
    return path
  })
}
