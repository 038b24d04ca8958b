export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** The `ENOENT`-style code of a system error. */
export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | null | undefined)?.code
}
