import { escapeUnits } from '../base/visible.js'

/** Any text as one double-quoted YAML scalar: JSON's form, and what YAML cannot hold raw. */
export function yamlString(text: string): string {
  return JSON.stringify(text).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g, escapeUnits)
}
