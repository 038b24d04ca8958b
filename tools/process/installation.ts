import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { lazily } from '../base/lazily.js'

// The build puts every bundle side by side, so any of them finds the others.
export const DIST_FOLDER = `${import.meta.dirname}/`

export const distUrl = lazily(() => pathToFileURL(DIST_FOLDER).href)

/** What `ops-as-code` means in a script. */
export function apiUrl(): string {
  return `${distUrl()}index.js`
}

export function distFile(name: string): string {
  return resolve(DIST_FOLDER, name)
}
