import { relative } from 'node:path'
import { hashOf } from '../base/hash.js'
import { isRecord } from '../base/json.js'
import type { Config } from '../define/config.js'
import type { Described, Loaded } from '../process/protocol.js'
import type { Definition } from './action.js'
import type { ScriptFile } from './find-scripts.js'
import { CONFIG_FILE } from './paths.js'
import type { Finding } from './problem.js'
import { patternsCompile } from './rules/config.js'
import { environmentsAreSound } from './rules/environments.js'
import { SCRIPT_RULES } from './rules/script-rules.js'
import { ACTION_SCHEMA, CONFIG_SCHEMA, WORKFLOW_SCHEMA } from './schema/definitions.js'
import { schemaFindings } from './schema/findings.js'
import type { Script } from './script.js'
import { toAction } from './to-action.js'

const MAPS = ['inputs', 'steps']

/** Only a definition that was loaded from a file has `sources`. */
type Defined = Pick<Described, 'kind' | 'definition'> & Partial<Pick<Described, 'sources'>>
type Checked = Pick<Script, 'action' | 'config'> & { findings: Finding[] }

/** Judges what the loader reported of a file. */
export function checkScript(root: string, file: ScriptFile, loaded: Loaded | Defined): Script {
  if ('faults' in loaded) {
    const problems = loaded.faults.map(({ message, position }) => ({
      file: position ? relative(root, position.file) : file.source,
      position: position ?? { line: 1, column: 1 },
      path: [],
      message,
    }))
    return { ...file, problems }
  }
  const { findings, ...checked } =
    file.source === CONFIG_FILE ? checkConfig(loaded) : checkAction(file, loaded)
  const problems = findings.map((finding) => ({ ...finding, file: file.source }))
  const { sources } = loaded
  const hash = sources && hashOf(Object.values(sources.files).join())
  return { ...file, ...checked, problems, sources, hash }
}

function checkConfig({ kind, definition }: Defined): Checked {
  if (kind !== 'config' || !isRecord(definition)) {
    const message =
      'the default export is not a config. Write: export default defineConfig({ ... })'
    return { findings: [{ path: [], message }] }
  }
  const findings = schemaFindings(CONFIG_SCHEMA, definition)
  const config: Config = withoutFaults(definition, findings)
  return {
    config,
    findings: [...findings, ...patternsCompile(config), ...environmentsAreSound(config)],
  }
}

function checkAction(file: ScriptFile, { kind, definition }: Defined): Checked {
  if ((kind !== 'action' && kind !== 'workflow') || !isRecord(definition)) {
    const what =
      kind === undefined ? 'has no default export' : 'the default export is not an action'
    const fix =
      'Write export default defineAction({ ... }), or start the name of a helper file with _.'
    return { findings: [{ path: [], message: `${what}. ${fix}` }] }
  }
  const findings = schemaFindings(kind === 'action' ? ACTION_SCHEMA : WORKFLOW_SCHEMA, definition)
  const sound = withoutFaults(definition, findings) as unknown as Definition
  const action = toAction(file.id, file.source, sound)
  if (file.package) action.package = file.package
  const entryNames = MAPS.flatMap((field) =>
    Object.keys(isRecord(definition[field]) ? definition[field] : {}).map(
      (name) => `${field}.${name}`,
    ),
  )
  const written = new Set([
    ...Object.keys(definition),
    ...entryNames,
    ...(kind === 'workflow' ? ['steps'] : []),
  ])
  for (const rule of SCRIPT_RULES) findings.push(...rule({ action, definition: sound, written }))
  return { action, findings }
}

/** Drops each field that has a finding; of a map, only the entry. */
function withoutFaults(
  definition: Record<string, unknown>,
  findings: Finding[],
): Record<string, unknown> {
  const sound = structuredClone(definition)
  for (const { path } of findings) {
    const [field = '', entry] = path
    const map = sound[field]
    if (MAPS.includes(String(field)) && entry !== undefined && isRecord(map)) delete map[entry]
    else delete sound[field]
  }
  return sound
}
