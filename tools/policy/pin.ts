import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { createTwoFilesPatch } from 'diff'
import { matcherOf } from '../base/globs.js'
import { hashOf } from '../base/hash.js'
import { lazily } from '../base/lazily.js'
import type { Action } from '../catalog/action.js'
import { fetchingFilesOf } from '../catalog/command-files.js'
import { findScripts } from '../catalog/find-scripts.js'
import { generatedActionsIfAny, generatedConfigIfAny } from '../catalog/generated-catalog.js'
import { CONFIG_FILE } from '../catalog/paths.js'
import { sourceFilesOf } from '../catalog/source-files.js'
import { localFilesFor, specifiersIn } from '../catalog/static-imports.js'
import { Tsconfigs } from '../process/loader/project/tsconfigs.js'
import type { Described } from '../process/protocol.js'
import { isUserFile } from '../process/stack.js'

const MOST_DIFF_LINES = 200
const LONGEST_LINE = 500
/** `sources` may name a program of any size. Of a larger file, only the hash is kept. */
const MOST_KEPT_BYTES = 16 * 1024 * 1024

interface PinnedFile {
  /** With links followed, as the loader reports it. */
  realPath: string
  text: string | undefined
  hash: string
  specifiers: () => string[]
}

/** By absolute path: what each file holds now. Undefined for one that is gone. */
export type Changes = Map<string, PinnedFile | undefined>

/** The sources as they were when a server started, or as a person has approved them since. */
export class Pin {
  private readonly files = new Map<string, PinnedFile | undefined>()

  /** With `unchangedSince`, a file that was changed after that time counts as added. */
  constructor(
    private readonly root: string,
    unchangedSince = Infinity,
  ) {
    // The config is not loaded here, so shared scripts are known from the generated files.
    const actions = generatedActionsIfAny(root)
    this.accept(this.changesIn(findScripts(root).map(({ source }) => source)))
    this.accept(this.changesOf(actions))
    for (const path of unchangedSince === Infinity ? [] : this.files.keys()) {
      const changed = statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? Infinity
      if (changed > unchangedSince) this.files.delete(path)
    }
  }

  /** What differs in all the code of these actions, the files of their `sources` included. */
  changesOf(actions: readonly Action[]): Changes {
    const changes = this.changesIn(actions.map(({ source }) => source))
    const matchers = actions.flatMap(({ sources }) => (sources ? matcherOf(sources) : []))
    const pinnedBefore = (matchers.length > 0 ? this.namesOf(this.files) : []).filter((file) =>
      matchers.some((matches) => matches(file)),
    )
    for (const file of new Set([
      ...sourceFilesOf(this.root, actions),
      ...pinnedBefore,
      ...fetchingFilesOf(this.root, actions, generatedConfigIfAny(this.root)),
    ])) {
      const path = resolve(this.root, file)
      const pinned = this.files.get(path)
      const current = changes.get(path) ?? read(path, pinned)
      if (current !== pinned) changes.set(path, current)
    }
    return changes
  }

  /** What differs among the config, these scripts and all that they import. Runs none of it. */
  changesIn(sources: readonly string[]): Changes {
    const changes: Changes = new Map()
    const tsconfigs = new Tsconfigs()
    const paths = new Set([CONFIG_FILE, ...sources].map((source) => join(this.root, source)))
    for (const path of paths) {
      const pinned = this.files.get(path)
      const current = read(path, pinned)
      // A removed script needs no approval, but a removed config changes how every script runs.
      const matters = current !== undefined || path === join(this.root, CONFIG_FILE)
      if (current !== pinned && matters) changes.set(path, current)
      for (const specifier of current?.specifiers() ?? []) {
        for (const imported of localFilesFor(specifier, path, tsconfigs)) paths.add(imported)
      }
    }
    return changes
  }

  /** Pins exactly what was shown, whatever the files hold by now. */
  accept(changes: Changes): void {
    for (const [path, file] of changes) this.files.set(path, file)
  }

  /** Was a loaded script made from pinned content, with nothing swapped in meanwhile? */
  covers({ sources, snapshot }: Described): boolean {
    const pinned = new Map(
      [...this.files.values()].flatMap((file) => (file ? [[file.realPath, file.hash]] : [])),
    )
    // A snapshot has only static imports, so each of its files must be known. Without one, a
    // computed import may have reached a file that no pin can foresee.
    return Object.entries(sources.files).every(([path, hash]) =>
      pinned.has(path) ? pinned.get(path) === hash : snapshot === null || !isUserFile(path),
    )
  }

  namesOf(changes: Changes): string[] {
    return [...changes.keys()].map((path) => relative(this.root, path))
  }

  /** A unified diff for each file, as lines. What is left out is said. */
  describe(changes: Changes): string[] {
    return [...changes].flatMap(([path, file]) => {
      const before = this.files.get(path)
      const title = `${before ? (file ? 'Changed' : 'Removed') : 'Added'}: ${relative(this.root, path)}`
      if ([before, file].some((each) => each && each.text === undefined)) {
        return [title, '[too large to compare]']
      }
      const patch = createTwoFilesPatch('', '', before?.text ?? '', file?.text ?? '', '', '', {
        context: 2,
        timeout: 1000,
      })
      const lines = patch
        ?.slice(Math.max(patch.indexOf('\n@@'), 0))
        .split(/\r?\n/)
        .filter(Boolean) ?? ['[too different to compare]']
      const left = lines.length - MOST_DIFF_LINES
      return [
        title,
        ...lines
          .slice(0, MOST_DIFF_LINES)
          .map((line) =>
            line.length > LONGEST_LINE
              ? `[a line of ${line.length} characters: read the file]`
              : line,
          ),
        ...(left > 0 ? [`[and ${left} more lines: read the file]`] : []),
      ]
    })
  }
}

/** Gives `pinned` itself if nothing differs. */
function read(path: string, pinned: PinnedFile | undefined): PinnedFile | undefined {
  if (!existsSync(path)) return undefined
  try {
    const bytes = readFileSync(path)
    const [hash, realPath] = [hashOf(bytes), realpathSync.native(path)]
    if (hash === pinned?.hash && realPath === pinned.realPath) return pinned
    const text = bytes.length <= MOST_KEPT_BYTES ? bytes.toString() : undefined
    return { realPath, text, hash, specifiers: lazily(() => specifiersIn(text ?? '')) }
  } catch {
    return undefined
  }
}
