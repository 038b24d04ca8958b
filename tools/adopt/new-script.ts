import { quote } from '../base/text.js'
import { findScripts } from '../catalog/find-scripts.js'
import { ID_PATTERN, idFromTyped } from '../catalog/names.js'
import { GENERATED_FOLDER, OPS_FOLDER } from '../catalog/paths.js'
import { Failure } from '../define/failure.js'
import { applyChanges } from '../generate/write.js'
import { findStarter } from './starters.js'
import { isTaken, newFile, readTemplate } from './templates.js'

export type Source =
  { template: 'script' | 'command' | 'workflow' | 'service' } | { starter: string }

export interface NewScript {
  id: string
  /** Relative to the root. */
  path: string
  text: string
}

/** Writes a script, and what it needs to run. The one that was asked for comes first. */
export function createScript(root: string, typedId: string, source: Source): NewScript[] {
  const scripts = scriptsFor(placeOf(typedId), source)
  const existing = findScripts(root)
  for (const { id, path } of scripts) {
    const holder = isTaken(root, path) ? path : existing.find((file) => file.id === id)?.source
    if (holder) throw refuse(`${holder} already has the id "${id}". Choose another, or edit that.`)
  }
  applyChanges(
    root,
    scripts.map(({ path, text }) => newFile(path, text)),
  )
  return scripts
}

/** `db/migrate` and `db:migrate` are both `.ops/db/migrate.ts`. */
function placeOf(typed: string): Omit<NewScript, 'text'> {
  const parts = typed.replace(/^\.ops\/|\.ts$/g, '').split(/[:/]/)
  const id = idFromTyped(parts.join('-'))
  if (!ID_PATTERN.test(id) || parts.some((part) => !/^[a-z\d]/.test(part))) {
    throw refuse(
      `${quote(typed)} is not a legal id. Use a letter, then at most 47 lower-case letters, ` +
        'digits or -, as in deploy or db/migrate. The field "name" takes any title.',
    )
  }
  const path = `${OPS_FOLDER}/${parts.map(idFromTyped).join('/')}.ts`
  if (path.startsWith(`${GENERATED_FOLDER}/`) || path.startsWith(`${OPS_FOLDER}/ops/`)) {
    throw refuse(`${OPS_FOLDER}/${parts[0]} belongs to ops itself. Use ${id} as the id.`)
  }
  return { id, path }
}

function scriptsFor(place: Omit<NewScript, 'text'>, source: Source): NewScript[] {
  if ('starter' in source) {
    return [{ ...place, text: readTemplate(`starters/${findStarter(source.starter)}.ts`) }]
  }
  const text = readTemplate(`new/${source.template}.ts`)
  if (source.template !== 'workflow') return [{ ...place, text }]

  // The workflow gets a new action as its step, since an existing one could do harm.
  const step = placeOf(`${place.id.slice(0, 43)}-step`)
  if (step.id === place.id) throw refuse(`Its step would need the id ${step.id}. Choose another.`)
  return [
    { ...place, text: text.replaceAll('example-step', step.id) },
    { ...step, text: readTemplate('new/command.ts') },
  ]
}

function refuse(message: string): Failure {
  return new Failure('INVALID_INPUT', `${message} Nothing was written.`)
}
