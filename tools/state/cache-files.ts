import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { crc32 } from 'node:zlib'
import { writeStateFile } from './files.js'
import { STATE_FOLDER, stateFolder } from './folder.js'

/** A hash of this package's source, filled in by the build. */
declare const BUILD_ID: string

const FOLDER = 'cache'

/**
 * Files that can always be made again. The first line of each is a label with a checksum, so one that is damaged, half
 * written, or from another build, Node or folder reads as missing.
 */
export class CacheFiles {
  constructor(private readonly root: string) {}

  read(name: string, key = ''): unknown {
    const [line] = this.readLines(name, key) ?? []
    return line ? JSON.parse(line) : undefined
  }

  write(name: string, value: unknown, key = ''): void {
    this.writeLines(name, [value], key)
  }

  /** The JSON of each value, for a reader that needs few of them. */
  readLines(name: string, key = ''): string[] | undefined {
    try {
      const bytes = readFileSync(`${this.root}/${STATE_FOLDER}/${FOLDER}/${name}`)
      const body = bytes.subarray(bytes.indexOf('\n'))
      const isWhole =
        bytes.toString('utf8', 0, bytes.length - body.length) === this.labelOf(body, key)
      return isWhole ? body.toString().split('\n').slice(1, -1) : undefined
    } catch {
      return undefined
    }
  }

  writeLines(name: string, values: readonly unknown[], key = ''): void {
    const body = `\n${values.map((value) => JSON.stringify(value)).join('\n')}\n`
    try {
      const path = join(stateFolder(this.root, FOLDER), name)
      writeStateFile(path, this.labelOf(body, key) + body)
    } catch {
      // A read-only checkout or a full disk only makes the next call slower.
    }
  }

  private labelOf(body: string | Buffer, key: string): string {
    const sum = [crc32(body), Buffer.byteLength(body)]
    return JSON.stringify([BUILD_ID, process.version, this.root, key, ...sum])
  }
}
