import type { Catalog } from '../catalog/action.js'
import { Failure } from '../define/failure.js'
import { emitters } from './emitters.js'
import { inExistingCase, readExisting } from './existing-files.js'
import type { GeneratedFile } from './generated-file.js'
import { findLeftovers } from './leftovers.js'
import { findOldTables } from './old-tables.js'
import { findPackages } from './packages.js'
import type { Content } from './replace-file.js'
import { hasFirstLayout, sameContent } from './same-content.js'
import { withSection } from './section.js'

export interface Write extends Content {
  /** Relative to the root. */
  path: string
  kind: 'create' | 'update'
  /** The whole file. */
  bytes: Buffer
  /** The file is not stale for this, so it is written only along with one that is. */
  onlyLayout?: boolean
}

export type Change = Write | { path: string; kind: 'remove' }

/** What `ops gen` would change. Writes nothing, and reports every file that is in the way. */
export function planChanges(root: string, catalog: Catalog): Change[] {
  const packages = findPackages(root)
  const files = emitters.flatMap((emit) => emit(catalog, packages))
  const changes: Change[] = []
  const problems: string[] = []
  for (const file of files) {
    try {
      const write = planWrite(root, file)
      if (write) changes.push(write)
    } catch (error) {
      if (!(error instanceof Failure)) throw error
      problems.push(error.message)
    }
  }
  if (problems.length > 0) throw new Failure('INVALID_DEFINITION', problems.join('\n'))

  const leftovers = findLeftovers(root, new Set(files.map((file) => file.path)))
  const oldTables = findOldTables(root, catalog.config).map(({ path, bytes }): Change =>
    bytes.length === 0
      ? { path, kind: 'remove' }
      : { path, kind: 'update', bytes, executable: false, irreplaceable: true },
  )
  // Old tables go first, since only the old actions.json says where one is.
  const all = [
    ...oldTables,
    ...changes,
    ...leftovers.map((path): Change => ({ path, kind: 'remove' })),
  ]
  return all.every((change) => change.kind === 'update' && change.onlyLayout) ? [] : all
}

function planWrite(root: string, file: GeneratedFile): Write | undefined {
  const { executable = false, section = false } = file
  const path = section ? inExistingCase(root, file.path) : file.path
  const existing = readExisting(root, path)
  if (existing && !isOurs(file, existing.bytes)) {
    if (file.optional) return undefined
    throw new Failure(
      'INVALID_DEFINITION',
      `${file.path} was not written by ops gen, which needs that name. Rename or delete the file.`,
    )
  }

  const content = (existing && file.contentOver?.(existing.bytes.toString())) ?? file.content
  const bytes = section
    ? withSection(path, existing?.bytes ?? Buffer.alloc(0), content)
    : Buffer.from(content)
  const modeIsRight = !executable || existing?.executable
  const write: Write = {
    path,
    kind: existing ? 'update' : 'create',
    bytes,
    executable,
    irreplaceable: section,
  }
  if (!existing || !modeIsRight || !sameContent(path, existing.bytes, bytes)) return write
  return hasFirstLayout(path, existing.bytes, bytes) ? { ...write, onlyLayout: true } : undefined
}

function isOurs({ signature }: GeneratedFile, bytes: Buffer): boolean {
  return signature === undefined || bytes.length === 0 || bytes.includes(signature)
}
