/** A pattern from the config. Unicode mode forbids common escapes such as `\-`, so it is optional. */
export function compilePattern(source: string): RegExp {
  try {
    return new RegExp(source, 'gu')
  } catch {
    return new RegExp(source, 'g')
  }
}
