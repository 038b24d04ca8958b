// Module hooks that sit in front of tsx's. They make scripts ESM, lend them our packages, and
// report what was loaded.
import type { LoadFnOutput, ResolveFnOutput, ResolveHookContext } from 'node:module'
import { fileURLToPath, pathToFileURL } from 'node:url'
import type { MessagePort } from 'node:worker_threads'
import { codeOf } from '../../base/errors.js'
import { hashFile } from '../../base/hash.js'
import { apiUrl, distUrl } from '../installation.js'
import type { Sources } from '../protocol.js'
import { isUserFile } from '../stack.js'
import { LoadAhead } from './load-ahead.js'
import { isProjectCode, markAsScript } from './project-code.js'
import { projectSupport } from './project-support.js'

export type HookReport =
  | { parent: string; specifier: string; url: string }
  | { url: string; hash: string | null; code: string | null }
  | { url: string; settings: Settings }

/** Hashes of what decides how a module loads, besides its text. */
export type Settings = Required<Pick<Sources, 'files' | 'surroundings'>>

/** Node calls hooks synchronously or not, depending on how they were registered. */
export type MaybeAsync<Value> = Value | Promise<Value>
export type NextResolve = (
  specifier: string,
  context: ResolveHookContext,
) => MaybeAsync<ResolveFnOutput>
export type NextLoad = (url: string, context: object) => MaybeAsync<LoadFnOutput>

interface Hashed {
  hash: string | null
  result: LoadFnOutput
}

const NOT_A_PACKAGE = /NOT_FOUND|INVALID_MODULE_SPECIFIER|NOT_DEFINED|NOT_EXPORTED/

const hashes = new Map<string, string | null>()
let port: MessagePort | undefined
let ahead: LoadAhead<Hashed> | undefined

/** `upcoming`, for asynchronous hooks only, has the URLs of the scripts that will be imported. */
export function initialize(data: { port?: MessagePort; upcoming?: string[] }): void {
  port = data.port
  ahead = data.upcoming && new LoadAhead(data.upcoming.filter((url) => !isProjectUrl(url)))
}

export function resolve(
  specifier: string,
  context: ResolveHookContext,
  next: NextResolve,
): MaybeAsync<ResolveFnOutput> {
  const parent = context.parentURL ?? ''
  return whenReady(locate(specifier, context, next), (located) => {
    // What project code requires is left to require-hooks.ts, as it must be on Node 20.
    if (isRequire(context) && isProjectUrl(parent)) return located
    const result = withFormat(located)
    if (parent.startsWith(distUrl()) && isUserUrl(result.url)) {
      markAsScript(fileURLToPath(result.url))
    }
    if (!isUserUrl(parent)) return result
    const bridge =
      (isProjectUrl(parent) || isProjectUrl(result.url)) && !isRequire(context)
        ? projectSupport().bridgeFor(specifier, fileURLToPath(parent), result)
        : undefined
    report({ parent, specifier, url: bridge ?? result.url })
    if (!bridge) return result
    report({ parent, specifier: result.url, url: result.url })
    // A bridge may load it with `require`, which reports nothing.
    if (isUserUrl(result.url)) {
      report({ url: result.url, hash: hashFile(fileURLToPath(result.url)), code: null })
    }
    return found(bridge)
  })
}

function locate(
  specifier: string,
  context: ResolveHookContext,
  next: NextResolve,
): MaybeAsync<ResolveFnOutput> {
  const parent = context.parentURL ?? ''
  if (specifier === 'ops-as-code') {
    // Every script imports it, and there is nothing to look for.
    return isRequire(context) ? next(apiUrl(), context) : found(apiUrl())
  }
  // The loader has followed its links already.
  if (parent.startsWith(distUrl()) && ahead?.has(specifier)) return found(specifier)
  if (!isUserUrl(parent)) return next(specifier, context)
  if (/^zx($|\/)/.test(specifier)) return next(specifier, { ...context, parentURL: apiUrl() })
  if (isRequire(context)) return next(specifier, context)

  const findAlias = (): string | undefined => {
    const file = projectSupport().findAlias(specifier, fileURLToPath(parent))
    return file && pathToFileURL(file).href
  }
  if (isProjectUrl(parent)) return next(findAlias() ?? specifier, context)
  // For a script an alias comes last, so one that uses none reads no tsconfig.
  return orElse(
    () => next(specifier, context),
    (error) => {
      const alias = NOT_A_PACKAGE.test(codeOf(error) ?? '') ? findAlias() : undefined
      if (!alias) throw error
      reportSettings(parent)
      return next(alias, context)
    },
  )
}

function found(url: string): ResolveFnOutput {
  return { url, format: 'module', shortCircuit: true }
}

function withFormat(result: ResolveFnOutput): ResolveFnOutput {
  // tsx adds a query to what it takes for CommonJS. package.json pins the version that does so.
  const script = /^(.*\.(?:m?ts|[jt]sx))(?:(?:\?|%3F)tsx-.*)?$/.exec(result.url)?.[1]
  if (script) return { ...result, url: script, format: 'module' }
  // tsx takes it for CommonJS unless a package.json says otherwise. Node goes by its syntax.
  const isPlainHelper = result.url.endsWith('.js') && isUserUrl(result.url)
  return isPlainHelper ? { ...result, format: undefined } : result
}

export function load(url: string, context: object, next: NextLoad): MaybeAsync<LoadFnOutput> {
  if (!port || !isUserUrl(url)) return next(url, context)
  const loaded = ahead?.take(url, async (script) => loadHashed(script, context, next))
  return whenReady(loaded ?? loadHashed(url, context, next), ({ hash, result }) => {
    if (isProjectUrl(url)) reportSettings(url)
    const isModule = result.format === 'module'
    report({ url, hash, code: isModule ? Buffer.from(result.source as string).toString() : null })
    return { ...result, shortCircuit: true }
  })
}

function loadHashed(url: string, context: object, next: NextLoad): MaybeAsync<Hashed> {
  // Hashed first: if the file changes in between, the record is stale, never wrong.
  const hash = hashFile(fileURLToPath(url))
  return whenReady(next(url, context), (result) => ({ hash, result }))
}

export function isUserUrl(url: string): boolean {
  return url.startsWith('file:') && isUserFile(fileURLToPath(url))
}

export function isProjectUrl(url: string): boolean {
  return url.startsWith('file:') && isProjectCode(fileURLToPath(url))
}

export function isRequire({ conditions }: { conditions?: Iterable<string> }): boolean {
  return [...(conditions ?? [])].includes('require')
}

function reportSettings(url: string): void {
  if (!port) return
  const { files, surroundings } = projectSupport().settingsOf(fileURLToPath(url))
  report({ url, settings: { files: hashesOf(files), surroundings: hashesOf(surroundings) } })
}

/** Many modules share these files, and each is read for its settings only once. */
function hashesOf(paths: string[]): Sources['files'] {
  for (const path of paths) if (!hashes.has(path)) hashes.set(path, hashFile(path))
  return Object.fromEntries(paths.map((path) => [path, hashes.get(path) ?? null]))
}

function report(message: HookReport): void {
  port?.postMessage(message)
}

export function whenReady<Value, Next>(
  value: MaybeAsync<Value>,
  then: (value: Value) => MaybeAsync<Next>,
): MaybeAsync<Next> {
  return value instanceof Promise ? value.then(then) : then(value)
}

function orElse<Value>(
  attempt: () => MaybeAsync<Value>,
  recover: (error: unknown) => MaybeAsync<Value>,
): MaybeAsync<Value> {
  try {
    const value = attempt()
    return value instanceof Promise ? value.catch(recover) : value
  } catch (error) {
    return recover(error)
  }
}
