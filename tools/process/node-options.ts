import { distFile } from './installation.js'

const PRELOAD = `--require ${JSON.stringify(distFile('whole-output.cjs'))}`

/** A `NODE_OPTIONS` under which a Node program does not drop what it has queued for a pipe at its exit. */
export function withWholeOutput(nodeOptions: string | undefined): string {
  return [nodeOptions, PRELOAD].filter(Boolean).join(' ')
}
