// Every command looks for work that a killed run left hidden, so the rest loads only if there is any.
import { findGitPlace } from '../../process/git-folder.js'
import { openBackups } from '../../state/backups.js'
import type { Report } from './recover.js'

const told = new Set<string>()

export function mayHaveLeftWork(folder: string): boolean {
  const place = findGitPlace(folder)
  return place !== undefined && openBackups(place.gitFolder).length > 0
}

export async function recoverLeftWork(folder: string): Promise<Report[]> {
  const place = mayHaveLeftWork(folder) && findGitPlace(folder)
  return place ? (await import('./recover.js')).recover(place) : []
}

/** The texts that this process has not given before: a command looks as it starts, and so does its run. */
export function untold(reports: readonly Report[]): string[] {
  const texts = reports.map(({ text }) => text).filter((text) => !told.has(text))
  for (const { text, needsPerson } of reports) if (needsPerson) told.add(text)
  return texts
}
