// bash's pipefail fails `yes | head -1`, and does not say which part of a pipe failed. So each part
// is given a trap that forgives a closed reader, and notes any other failure in a file.
import { readFileSync, rmSync } from 'node:fs'
import { temporaryFolder } from '../../base/files.js'
import { pipelinesIn, type Pipeline } from './pipelines.js'

export const SIGPIPE_STATUS = 141
/** What a program that ignores SIGPIPE says when its reader has closed. */
export const REPORTS_BROKEN_PIPE = /broken pipe|\bEPIPE\b/i

/** Linux calls a pipe without a reader readable. Elsewhere, or before bash 4, a shell cannot tell. */
const READER_IS_GONE =
  process.platform === 'linux' ? '{ [ $BASH_VERSINFO -lt 4 ] || read -t 0 <&1; }' : undefined
/** A command that looks into its pipes itself gets them as bash makes them. */
const MANAGES_ITS_PIPES = /PIPESTATUS|lastpipe/
/** What another subshell, or a command before it, would change. */
const READS_THE_SHELL = /\$\{?(\?|_\b)|^\s*(jobs|trap)\b/

export interface FailedPart {
  command: string
  /** From 1. */
  position: number
  code: number
  lostItsReader: boolean
}

export interface PipeVerdict {
  /** The only failure was that the reader of the command's last pipe had closed. */
  isForgiven: boolean
  failedParts: FailedPart[]
}

export class PipeWatch {
  /** What to run in place of the command. */
  readonly script: string
  private readonly pipelines: Pipeline[]
  private readonly file: string

  /** The command may hold values between NULs, which are not its syntax. */
  constructor(private readonly command: string) {
    const syntax = command.replace(/\0[^\0]*\0/g, (value) => '_'.repeat(value.length))
    this.pipelines = MANAGES_ITS_PIPES.test(syntax) ? [] : pipelinesIn(syntax)
    const wanted = this.pipelines.length > 0 ? temporaryFolder() : ''
    const folder = /^[\w/.-]+$/.test(wanted) ? wanted : '/tmp'
    this.file = `${folder}/ops-pipe-${process.pid}-${Math.random().toString(36).slice(2)}`

    const insertions = this.pipelines.flatMap(({ parts, isInBackground }, pipe) =>
      parts.flatMap(({ pos, end }, part): [number, string][] => {
        // `$!` must stay the pid of the last program.
        const isLeft = isInBackground && part === parts.length - 1
        if (isLeft || READS_THE_SHELL.test(syntax.slice(pos, end))) return []
        // The inner subshell keeps `set -e` in force, where `||` would turn it off.
        return [
          [pos, ` { trap '${this.trapFor(pipe, part)}' EXIT; ( `],
          // bash 3.2 runs the trap only at an `exit`, not at the closing brace.
          [end, ' ); exit; } '],
        ]
      }),
    )
    this.script = insertions
      .sort(([a], [b]) => b - a)
      .reduce((text, [pos, added]) => text.slice(0, pos) + added + text.slice(pos), command)
  }

  /** Call it once, when the command has ended. */
  verdict(code: number | null, stderr: () => string): PipeVerdict {
    const notes = this.takeNotes()
    const pipe = notes.findLast((note) => note[2] === code)?.[0] ?? -1
    const pipeline = this.pipelines[pipe]
    const byPart = new Map(notes.filter(([each]) => each === pipe).map((note) => [note[1], note]))
    const failedParts = (pipeline?.parts ?? []).flatMap(({ pos, end }, part) => {
      const [, , status, readerIsGone] = byPart.get(part) ?? []
      const command = this.command.slice(pos, end).replaceAll('\0', '')
      if (!status) return []
      const lostItsReader = readerIsGone === 1 && REPORTS_BROKEN_PIPE.test(stderr())
      return { command, position: part + 1, code: status, lostItsReader }
    })
    const isForgiven =
      !!pipeline?.isLast && failedParts.length === 1 && failedParts[0]!.lostItsReader
    return { isForgiven, failedParts }
  }

  private trapFor(pipe: number, part: number): string {
    const { parts, isTested, isInBackground } = this.pipelines[pipe]!
    const forgive = [
      `${READER_IS_GONE ?? ':'} && __ops_gone=1`,
      `[ $__ops_code$__ops_gone = ${SIGPIPE_STATUS}1 ] && exit 0`,
    ]
    return [
      '{ __ops_code=$? __ops_gone=0; set +ex; } 2>/dev/null',
      '[ $__ops_code = 0 ] && exit 0',
      ...(part < parts.length - 1 ? forgive : []),
      ...(isTested || isInBackground
        ? []
        : [`echo ${pipe} ${part} $__ops_code $__ops_gone 2>/dev/null >>${this.file}`]),
      'exit $__ops_code',
    ].join('; ')
  }

  private takeNotes(): number[][] {
    if (this.pipelines.length === 0) return []
    try {
      const lines = readFileSync(this.file, 'utf8').trim().split('\n')
      rmSync(this.file)
      return lines.map((line) => line.split(' ').map(Number))
    } catch {
      return [] // No part failed, or a sandbox has its own folder for temporary files.
    }
  }
}
