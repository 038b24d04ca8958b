import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf } from '../base/errors.js'
import { isRecord } from '../base/json.js'
import { Failure } from '../define/failure.js'
import type { Action, Catalog } from './action.js'
import { ACTIONS_FILE } from './paths.js'

/** The catalog as it was generated and reviewed. Reading it runs no script. */
export function readGeneratedCatalog(root: string): Catalog {
  try {
    return parseGeneratedCatalog(readGeneratedJson(root, ACTIONS_FILE))
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return { config: {}, actions: [] }
    throw new Failure(
      'STALE',
      `${ACTIONS_FILE} is damaged, or from a newer ops. Run ".ops/ops gen".`,
    )
  }
}

/** For what must go on though the generated files are damaged. */
export function generatedCatalogIfAny(root: string): Catalog {
  try {
    return readGeneratedCatalog(root)
  } catch {
    return { config: {}, actions: [] }
  }
}

export function generatedActionsIfAny(root: string): Action[] {
  return generatedCatalogIfAny(root).actions
}

export function generatedConfigIfAny(root: string): Catalog['config'] {
  try {
    return readGeneratedCatalog(root).config
  } catch {
    return {}
  }
}

export function readGeneratedJson(root: string, file: string): unknown {
  return JSON.parse(new TextDecoder().decode(readFileSync(join(root, file))))
}

/** Throws for anything but a version 1 document. */
export function parseGeneratedCatalog(document: unknown): Catalog {
  const isTexts = (value: unknown): boolean =>
    Array.isArray(value) && value.every((each) => typeof each === 'string' && each !== '')
  const isAction = (value: unknown): boolean =>
    isRecord(value) &&
    ['id', 'toolName', 'description'].every((field) => typeof value[field] === 'string') &&
    Array.isArray(value.secrets) &&
    (value.sources === undefined || isTexts(value.sources)) &&
    Array.isArray(value.args) &&
    value.args.every(isRecord)
  const { version, config, actions } = isRecord(document)
    ? document
    : ({} as Record<string, unknown>)
  if (version === 1 && isRecord(config) && Array.isArray(actions) && actions.every(isAction)) {
    return { config, actions: actions as Catalog['actions'] }
  }
  throw new Error('not a version 1 catalog')
}
