import { randomHex } from '../process/random.js'

export const RUN_ID_PATTERN = /^\d{8}-\d{6}-[0-9a-f]{8}$/

/** `20260131-093000-1a2b3c4d`: sorts by time (UTC), and is safe in a file name. */
export function newRunId(): string {
  const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-')
  return `${time}-${randomHex(4)}`
}
