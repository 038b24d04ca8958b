// The first lines of an imported script. A later import knows the script by them, under any name.
import type { Draft, Jobs } from './entry.js'
import { escaped, inline } from './script-text.js'

const ORIGIN = /^\/\/ Imported from (.*?): (['"])(.*)\2(?: \((.*)\))?$/
const SIGNATURE = /^\/\/ Parameters there: (['"])(.*)\1\s*$/m
const JOBS = /^\/\/ Jobs there \((\w+)\): (.*)/m
const JOB = /(['"])((?:\\.|(?!\1)[^\\])*)\1 (\w+)/g

export interface Origin {
  line: string
  source: string
  name: string
  /** It is the second script of an entry, or of the second entry of that name. */
  detail?: string
}

export function originComment(path: string, name: string, detail = ''): string {
  return `// Imported from ${escaped(path)}: ${inline(name)}${detail && ` (${detail})`}`
}

/** The second line, by which a later import sees what has changed. */
export function signatureComments({ signature, jobs }: Draft): string[] {
  if (signature !== undefined) return [`// Parameters there: ${inline(signature)}`]
  if (!jobs) return []
  const each = jobs.each.map(([name, checksum]) => `${inline(name)} ${checksum}`)
  return [`// Jobs there (${jobs.all}): ${each.join(', ')}`]
}

export function originsIn(script: string): Origin[] {
  return (script.match(/^\/\/ Imported from .*\S/gm) ?? []).map((line) => {
    const [, source = '', , name = '', detail] = ORIGIN.exec(line) ?? []
    return { line, source: unescaped(source), name: unescaped(name), detail }
  })
}

export function signatureIn(script: string): string | undefined {
  const written = SIGNATURE.exec(script)?.[2]
  return written && unescaped(written)
}

export function jobsIn(script: string): Jobs | undefined {
  const [, all, written = ''] = JOBS.exec(script) ?? []
  const each: Jobs['each'] = [...written.matchAll(JOB)].map(([, , name = '', checksum = '']) => [
    unescaped(name),
    checksum,
  ])
  return all === undefined ? undefined : { each, all }
}

function unescaped(text: string): string {
  return text.replace(
    /\\(?:u\{(\p{AHex}{1,5})\}|u(\p{AHex}{4})|(.))/gu,
    (all, ...groups: string[]) => {
      const code = groups[0] ?? groups[1]
      if (code) return String.fromCodePoint(parseInt(code, 16))
      return /[bfnrt]/.test(all) ? (JSON.parse(`"${all}"`) as string) : all.slice(1)
    },
  )
}
