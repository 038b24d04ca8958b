import { closeSync } from 'node:fs'
import { fileHolding, takePipe } from './pipes/named.js'
import type { Pipe } from './pipes/stock.js'
import type { Wiring } from './wiring.js'

export type Descriptor = number | 'pipe' | 'ignore'

/** A wiring, made real. */
export interface Stdio {
  descriptors: [Descriptor, Descriptor, Descriptor]
  /** The ends that ops reads. Where one is missing, Node's own socket stands in. */
  pipes: { stdout?: Pipe; stderr?: Pipe }
  /** Closes what was opened for the process to inherit. */
  close(): void
}

/** `terminal` is the descriptor of the process's pseudo-terminal, if it has one. */
export function openStdio(wiring: Wiring, terminal?: number): Stdio {
  const pipes: Stdio['pipes'] = {}
  const opened: number[] = []
  const close = (): void => opened.forEach((fd) => closeSync(fd))
  if (wiring.handedOver) {
    const descriptors = wiring.handedOver.descriptors(opened)
    return { descriptors, pipes, close }
  }

  const input = (): Descriptor => {
    const { stdin } = wiring
    if (stdin === 'shared') return 0
    if (stdin === 'open') return 'pipe'
    // Without a pseudo-terminal, a process in another session can still read the person's.
    if (stdin === 'terminal') return terminal ?? 0
    if (stdin === 'closed') return 'ignore'
    const file = fileHolding(stdin.text)
    if (file !== undefined) opened.push(file)
    return file ?? 'pipe'
  }
  const output = (name: 'stdout' | 'stderr'): Descriptor => {
    if (wiring[name] === 'shared') return name === 'stdout' ? 1 : 2
    if (wiring[name] === 'terminal' && terminal !== undefined) return terminal
    const pipe = takePipe({ isShared: wiring.stderr === 'stdout' })
    if (!pipe) return 'pipe'
    pipes[name] = pipe
    opened.push(pipe.write)
    return pipe.write
  }
  const stdout = output('stdout')
  const stderr = wiring.stderr === 'stdout' && stdout !== 'pipe' ? stdout : output('stderr')
  return { descriptors: [input(), stdout, stderr], pipes, close }
}
