// Module hooks that sit in front of tsx's. They make scripts ESM, lend them our packages, and
// report what was loaded.
import type { LoadFnOutput, ResolveFnOutput, ResolveHookContext } from 'node:module'
import { fileURLToPath } from 'node:url'
import type { MessagePort } from 'node:worker_threads'
import { hashFile } from '../../base/hash.js'
import { API_URL } from '../installation.js'
import { isUserFile } from '../stack.js'

export type HookReport =
  | { parent: string; specifier: string; url: string }
  | { url: string; hash: string | null; code: string | null }

/** Node calls hooks synchronously or not, depending on how they were registered. */
export type MaybeAsync<Value> = Value | Promise<Value>
export type NextResolve = (
  specifier: string,
  context: ResolveHookContext,
) => MaybeAsync<ResolveFnOutput>
type NextLoad = (url: string, context: object) => MaybeAsync<LoadFnOutput>

let port: MessagePort | undefined

export function initialize(data: { port?: MessagePort }): void {
  port = data.port
}

export function resolve(
  specifier: string,
  context: ResolveHookContext,
  next: NextResolve,
): MaybeAsync<ResolveFnOutput> {
  const parent = context.parentURL ?? ''
  const lent = /^zx($|\/)/.test(specifier) && isUserUrl(parent)
  const resolved =
    specifier === 'ops-as-code'
      ? next(API_URL, context)
      : next(specifier, lent ? { ...context, parentURL: API_URL } : context)
  return whenReady(resolved, (result) => {
    // tsx adds a query to what it takes for CommonJS. package.json pins the version that does so.
    const script = /^(.*\.(?:m?ts|tsx))(?:(?:\?|%3F)tsx-.*)?$/.exec(result.url)?.[1]
    if (isUserUrl(parent)) report({ parent, specifier, url: script ?? result.url })
    if (script) return { ...result, url: script, format: 'module' }
    // tsx takes it for CommonJS unless a package.json says otherwise. Node goes by its syntax.
    const isPlainHelper = result.url.endsWith('.js') && isUserUrl(result.url)
    return isPlainHelper ? { ...result, format: undefined } : result
  })
}

export function load(url: string, context: object, next: NextLoad): MaybeAsync<LoadFnOutput> {
  if (!port || !isUserUrl(url)) return next(url, context)
  // Hashed first: if the file changes in between, the record is stale, never wrong.
  const hash = hashFile(fileURLToPath(url))
  return whenReady(next(url, context), (result) => {
    const isModule = result.format === 'module'
    report({ url, hash, code: isModule ? Buffer.from(result.source as string).toString() : null })
    return result
  })
}

export function isUserUrl(url: string): boolean {
  return url.startsWith('file:') && isUserFile(fileURLToPath(url))
}

function report(message: HookReport): void {
  port?.postMessage(message)
}

export function whenReady<Value>(
  value: MaybeAsync<Value>,
  then: (value: Value) => Value,
): MaybeAsync<Value> {
  return value instanceof Promise ? value.then(then) : then(value)
}
