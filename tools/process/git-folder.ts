import { existsSync } from 'node:fs'
import { dirname, isAbsolute, resolve } from 'node:path'
import { textIfThere } from '../base/files.js'

/** All paths are absolute. */
export interface GitPlace {
  /** The top of the work tree. */
  top: string
  /** That of this work tree. */
  gitFolder: string
  /** What linked work trees share. */
  commonFolder: string
  /** True if the work tree names its git folder by an absolute path, and so can be moved alone. */
  isApart: boolean
}

/** The repository that holds a folder, found without starting git. */
export function findGitPlace(start: string): GitPlace | undefined {
  for (let top = start; ; top = dirname(top)) {
    const link = existsSync(`${top}/.git/HEAD`)
      ? '.git'
      : /^gitdir: (.+)$/.exec(textIfThere(`${top}/.git`)?.trim() ?? '')?.[1]
    if (link) {
      const gitFolder = link === '.git' && top !== '/' ? `${top}/.git` : resolve(top, link)
      const common = textIfThere(`${gitFolder}/commondir`)?.trim()
      const commonFolder = common ? resolve(gitFolder, common) : gitFolder
      return { top, gitFolder, commonFolder, isApart: isAbsolute(link) }
    }
    if (top === dirname(top)) return undefined
  }
}
