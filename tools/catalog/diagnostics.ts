import { readFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { compareText } from '../base/text.js'
import { Failure } from '../define/failure.js'
import type { Problem } from './problem.js'

/** One line for each problem, `file:line:column message`, in the order of the files. */
export async function describeProblems(root: string, problems: Problem[]): Promise<string[]> {
  if (problems.length === 0) return []
  const { locate } = await import('./locate.js')
  const located = []
  for (const { file, path, position, message, warning } of problems) {
    const place =
      position ?? locate(await readFile(resolve(root, file), 'utf8').catch(() => ''), path)
    const text = `${file}:${place.line}:${place.column} ${warning ? 'warning: ' : ''}${message}`
    located.push({ file, ...place, text })
  }
  located.sort((a, b) => compareText(a.file, b.file) || a.line - b.line || a.column - b.column)
  // A broken helper is the same problem for each script that imports it.
  return [...new Set(located.map(({ text }) => text))]
}

export async function definitionFailure(root: string, errors: Problem[]): Promise<Failure> {
  const code = errors.some(({ tooLarge }) => tooLarge) ? 'LIMIT_EXCEEDED' : 'INVALID_DEFINITION'
  return new Failure(code, (await describeProblems(root, errors)).join('\n'))
}
