export type FieldPath = readonly (string | number)[]

/** Something wrong in a definition. The message ends with the fix. */
export interface Finding {
  /** The field that it is about. */
  path: FieldPath
  message: string
  /** Worth saying, but it stops nothing. */
  warning?: boolean
  /** It is past a stated limit. */
  tooLarge?: boolean
}

export interface Problem extends Finding {
  /** Relative to the root. */
  file: string
  /** Known without reading the script, for a fault on import. */
  position?: { line: number; column: number }
}

export function isError(finding: Finding): boolean {
  return !finding.warning
}
