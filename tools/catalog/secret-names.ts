/** Is the variable among names written as `NAME`, `NAME?` or `FAMILY_*`? */
export function isNamed(name: string, names: readonly string[]): boolean {
  return names.some((written) =>
    written.endsWith('*')
      ? name.startsWith(written.slice(0, -1))
      : name === written.replace(/\?$/, ''),
  )
}
