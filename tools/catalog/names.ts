export const ID_PATTERN = /^[a-z][a-z0-9-]{0,47}$/
/** What `idFromTyped` turns into an id. */
export const TYPED_ID_PATTERN = /^[a-z][a-z0-9:/_-]{0,47}$/

/** `db/migrate.ts` is `db-migrate`. The path is relative to `.ops/`. */
export function idFromPath(path: string): string {
  return path.replace(/\.m?ts$/, '').replaceAll('/', '-')
}

/** People may type `db:migrate`, `db/migrate` or `db_migrate`. */
export function idFromTyped(typed: string): string {
  return typed.replace(/[:/_]/g, '-')
}

export function toolNameFromId(id: string): string {
  return id.replaceAll('-', '_')
}

export function titleFromId(id: string): string {
  return id.charAt(0).toUpperCase() + id.slice(1).replaceAll('-', ' ')
}

/** `dryRun` is `dry-run`, and `baseURL` is `base-url`. */
export function flagName(inputName: string): string {
  return inputName
    .replace(/([a-z0-9])([A-Z])/g, '$1-$2')
    .replace(/([A-Z])([A-Z][a-z])/g, '$1-$2')
    .toLowerCase()
}

/** `dryRun` is `INPUT_DRY_RUN`. */
export function variableName(inputName: string): string {
  return `INPUT_${flagName(inputName).replaceAll('-', '_').toUpperCase()}`
}

/** `nodeVersion` is `MATRIX_NODE_VERSION`. */
export function matrixVariable(key: string): string {
  return variableName(key).replace('INPUT', 'MATRIX')
}

/** The first word of each command of ops. `ops <word>` never runs an action. */
// prettier-ignore
export const COMMAND_WORDS: readonly string[] = [
  'approvals', 'approve', 'audit', 'call', 'ci', 'completion', 'deny', 'diff', 'doctor', 'gen',
  'harness', 'help', 'hooks', 'import', 'init', 'list', 'logs', 'mcp', 'new', 'panel', 'run',
  'service', 'show', 'tools', 'vscode', 'watch',
]
