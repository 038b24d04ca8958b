import { fileURLToPath } from 'node:url'

// The build puts every bundle side by side, so any of them finds the others.
export const DIST_URL = new URL('.', import.meta.url).href

/** What `ops-as-code` means in a script. */
export const API_URL = new URL('index.js', DIST_URL).href

export function distFile(name: string): string {
  return fileURLToPath(new URL(name, DIST_URL))
}
