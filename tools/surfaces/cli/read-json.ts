import { createReadStream } from 'node:fs'
import { inputsTooLarge } from '../../api/inputs.js'
import { codeOf, messageOf } from '../../base/errors.js'
import { Failure } from '../../define/failure.js'
import { LIMITS } from '../../define/limits.js'
import { UsageError } from './usage-error.js'

/** Reads a JSON file of inputs, or stdin for `-`, and stops at the limit. */
export async function readJsonInputs(file: string): Promise<unknown> {
  const name = file === '-' ? 'stdin' : file
  const chunks: Buffer[] = []
  let size = 0
  try {
    for await (const chunk of (file === '-'
      ? process.stdin
      : createReadStream(file)) as AsyncIterable<Buffer>) {
      size += chunk.length
      if (size > LIMITS.inputsBytes) throw inputsTooLarge()
      chunks.push(chunk)
    }
    return parseJsonInputs(
      new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks)),
      name,
    )
  } catch (error) {
    if (error instanceof Failure) throw error
    if (file.trimStart().startsWith('{')) {
      throw new UsageError('--inputs takes a file, not JSON. Pipe the JSON into "--inputs -".')
    }
    const isEncoding = codeOf(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA'
    throw new UsageError(
      `Cannot read the inputs from ${name}: ${isEncoding ? 'save it as UTF-8' : messageOf(error)}.`,
    )
  }
}

export async function parseJsonInputs(text: string, name: string): Promise<unknown> {
  try {
    return text.trim() === '' ? {} : (JSON.parse(text) as unknown)
  } catch {
    const { findJsonFault } = await import('../../base/json-fault.js')
    throw new UsageError(`The inputs in ${name} are not valid JSON: ${findJsonFault(text)}.`)
  }
}
