// Module hooks that sit behind tsx's, and prepare what it gets.
import { readFileSync } from 'node:fs'
import type { LoadFnOutput, ResolveFnOutput, ResolveHookContext } from 'node:module'
import { fileURLToPath } from 'node:url'
import {
  isProjectUrl,
  isRequire,
  whenReady,
  type MaybeAsync,
  type NextLoad,
  type NextResolve,
} from './hooks.js'
import { projectSupport } from './project-support.js'

const SCRIPT_URL = /^file:(?!.*\/node_modules\/).*\/\.ops\/[^?#]*\.ts$/

/** Left to find a format, tsx reads package.json, and fails on one with a byte order mark. */
export function resolve(
  specifier: string,
  context: ResolveHookContext,
  next: NextResolve,
): MaybeAsync<ResolveFnOutput> {
  return whenReady(next(specifier, context), (result) =>
    /\.tsx?$/.test(result.url) ? { ...result, format: 'module' } : result,
  )
}

export function load(url: string, context: object, next: NextLoad): MaybeAsync<LoadFnOutput> {
  // Node would make four trips to another thread for each, which adds up over many scripts.
  if (SCRIPT_URL.test(url) && !isRequire(context)) {
    return { format: 'module', source: readFileSync(fileURLToPath(url)), shortCircuit: true }
  }
  const loaded = next(url, context)
  if (!isProjectUrl(url) || isRequire(context)) return loaded
  return whenReady(loaded, (result) => {
    if (result.format !== 'module') return result
    const text = Buffer.from(result.source as string).toString()
    const source = projectSupport().compile(text, fileURLToPath(url), loaded instanceof Promise)
    return typeof source === 'string'
      ? { ...result, source }
      : source.then((code) => ({ ...result, source: code }))
  })
}
