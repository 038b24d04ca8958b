// Which folders a watch enters, and which files in them it cares for.
import { posix } from 'node:path'
import { matcherOf } from '../../base/globs.js'
import { STATE_FOLDER } from '../../state/folder.js'
import type { GitFiles } from './git-files.js'
import type { Subject } from './subject.js'

/** Entered only where a glob names them, whatever git says. */
const TOOL_FOLDERS = new Set(['.git', '.hg', '.jj', 'node_modules', '.venv', '__pycache__'])
/** What Vim, Emacs, Kate, JetBrains, GNOME and the Finder keep beside a file. */
const EDITOR_FILE =
  /^(\..*\.sw[a-px]|.*~|4913|\.#.*|#.*#|.*\.kate-swp|.*___jb_\w+___|\.goutputstream-.*|\.DS_Store)$/s

export class Selection {
  private readonly matches: ((path: string) => boolean) | undefined
  private readonly isOutput: (path: string) => boolean
  private readonly isExcludedTree: (path: string) => boolean
  private readonly sources: Set<string>
  private readonly sourceFolders: Set<string>
  /** Of each glob that is no exclusion. */
  private readonly parts: string[][]

  constructor(
    { globs, outputs, sources }: Subject,
    private readonly git: GitFiles | undefined,
  ) {
    this.matches = globs && matcherOf(globs)
    this.isOutput = matcherOf(outputs)
    this.isExcludedTree = matcherOf(
      (globs ?? []).filter((glob) => /^!([^*?]*|.*\/\*\*)$/.test(glob)).map((not) => not.slice(1)),
    )
    this.sources = new Set(sources)
    this.sourceFolders = new Set(sources.flatMap(foldersAbove))
    this.parts = (globs ?? [])
      .filter((glob) => !glob.startsWith('!'))
      .map((glob) => posix.normalize(glob).split('/').filter(Boolean))
  }

  async folders(paths: string[]): Promise<string[]> {
    const useful = paths.filter(
      (path) =>
        path !== STATE_FOLDER &&
        !this.sourceFolders.has(path) &&
        (!TOOL_FOLDERS.has(posix.basename(path)) || this.isNamed(path)) &&
        this.mayHoldMatch(path),
    )
    // Below an ignored folder that a glob names, git ignores everything. That is no reason to stop.
    const parents = [...new Set(useful.map((path) => posix.dirname(path)))].filter(
      (path) => path !== '.',
    )
    const kept = new Set(await this.notIgnored([...useful, ...parents]))
    const isBelowIgnored = (path: string): boolean =>
      this.matches !== undefined && path.includes('/') && !kept.has(posix.dirname(path))
    return [
      ...paths.filter((path) => this.sourceFolders.has(path)),
      ...useful.filter((path) => kept.has(path) || this.isNamed(path) || isBelowIgnored(path)),
    ]
  }

  async files(paths: string[]): Promise<string[]> {
    const others = paths.filter(
      (path) =>
        !this.sources.has(path) && !EDITOR_FILE.test(posix.basename(path)) && !this.isOutput(path),
    )
    return [
      ...paths.filter((path) => this.sources.has(path)),
      ...(this.matches ? others.filter(this.matches) : await this.notIgnored(others)),
    ]
  }

  /** For a file that `files()` has chosen: did the script ask for it? */
  isDeclared(path: string): boolean {
    return this.matches !== undefined || this.sources.has(path)
  }

  /** Only where a glob starts with it, so that no circle of links is followed. */
  followsLink(path: string): boolean {
    return this.parts.some((parts) => `${parts.join('/')}/`.startsWith(`${path}/`))
  }

  private isNamed(folder: string): boolean {
    return this.parts.some((parts) => parts.includes(posix.basename(folder)))
  }

  private mayHoldMatch(folder: string): boolean {
    if (!this.matches) return true
    const names = folder.split('/')
    return !this.isExcludedTree(folder) && this.parts.some((parts) => mayLeadTo(names, parts))
  }

  private async notIgnored(paths: string[]): Promise<string[]> {
    return (await this.git?.notIgnored(paths)) ?? paths
  }
}

/** It errs towards yes: a part with any syntax is taken to fit every name. */
function mayLeadTo(names: string[], parts: string[]): boolean {
  for (const [index, name] of names.entries()) {
    const part = parts[index]
    // A plain path covers all that is below it.
    if (part === undefined) return !parts.some((each) => /[*?]/.test(each))
    // Braces and groups may hold a slash.
    if (part === '.' || /\*\*|[{(]/.test(part)) return true
    if (part !== name && !/[*?[\\]/.test(part)) return false
  }
  return true
}

function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path)
  return folder === '.' ? [] : [folder, ...foldersAbove(folder)]
}
