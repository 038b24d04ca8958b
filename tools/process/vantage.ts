// Where a process stands, which decides what it can tell about another that shares a folder with it.
import { readlinkSync, statfsSync } from 'node:fs'
import { hostname } from 'node:os'
import { crc32 } from 'node:zlib'
import { textIfThere } from '../base/files.js'

/** From statfs(2): NFS, FUSE and virtiofs, 9p, SMB (three kinds), VirtualBox, Ceph, Lustre, AFS. */
const SHARED_FILE_SYSTEMS = [
  0x6969, 0x65735546, 0x01021997, 0x517b, 0xff534d42, 0xfe534d42, 0x786f4256, 0x00c36400,
  0x0bd00bd0, 0x5346414f,
]

/** Each part is a short hash. */
export interface Vantage {
  /** Stays the same over a reboot. All containers that have the folder on a local disk share it. */
  machine: string
  /** One boot of one kernel. */
  kernel: string
  /** The PID namespace. */
  numbering: string
}

export function vantageOn(folder: string): Vantage {
  const short = (text: string): string => crc32(text).toString(36)
  const bootId = textIfThere('/proc/sys/kernel/random/boot_id')
  return {
    machine: short(isShared(folder) ? hostname() : process.platform),
    kernel: short(bootId ?? process.platform),
    numbering: short(pidNamespace()),
  }
}

function isShared(folder: string): boolean {
  try {
    return SHARED_FILE_SYSTEMS.includes(statfsSync(folder).type >>> 0)
  } catch {
    return false
  }
}

function pidNamespace(): string {
  if (process.platform !== 'linux') return process.platform
  try {
    const isOwnProc = readlinkSync('/proc/self') === String(process.pid)
    if (isOwnProc) return readlinkSync('/proc/self/ns/pid')
  } catch {
    // There is no /proc.
  }
  return `like no other ${Math.random()}`
}
