import { unwatchFile, watchFile } from 'node:fs'
import { join } from 'node:path'
import type { Json } from '../../base/json.js'
import { findRoot } from '../../catalog/find-root.js'
import { readGeneratedCatalog } from '../../catalog/generated-catalog.js'
import { Graph } from '../../catalog/graph.js'
import { ACTIONS_FILE } from '../../catalog/paths.js'
import type { ScriptStore } from '../../catalog/script-store.js'
import { staysUp } from '../../catalog/stays-up.js'
import { findToolset, toolsetActions } from '../../catalog/toolsets.js'
import type { Result } from '../../define/result.js'
import { servedResultSchema } from '../../generate/result-schema.js'
import { type DescribedTool } from '../../generate/tool-formats.js'
import { toolSpec } from '../../generate/tool-spec.js'
import { Conversation } from '../../policy/conversation.js'
import { Pin } from '../../policy/pin.js'
import { invoke } from '../../run/invoke.js'
import type { Call } from '../../run/model/call.js'
import type { Host } from '../../run/model/host.js'
import { identify } from '../../run/model/identity.js'
import { failedOutcome, resultOf, succeeded } from '../../run/model/outcome.js'
import { SpareWorker } from '../../run/model/spare-worker.js'
import { refuse } from '../../run/output/records.js'
import { allowedActions } from '../list.js'
import { openStoreAt } from '../store.js'
import { readRunLogs, RUN_LOGS } from './run-logs-tool.js'
import { RUN_SERVICES, runServicesTool } from './run-services-tool.js'

export { Pin }

const REMEMBERED = 1000

export interface AgentCall
  extends
    Pick<Call, 'onEvent' | 'signal' | 'readInputs' | 'onInputFault' | 'showsOutputOnce' | 'resume'>,
    Pick<Host, 'approve' | 'canAsk' | 'confine' | 'ownSecrets'> {
  sessionId: string
  /** `panel` is a click or a slash command that an agent could have forged. */
  caller?: 'agent' | 'panel'
}

interface ServerOptions {
  toolset?: string
  trustWorktree?: boolean
  /** One that several servers share. Left out, the sources are pinned now. */
  pin?: Pin
}

interface Session {
  conversation: Conversation
  runIds: Set<string>
}

/** What MCP and Harness share: a long-lived, pinned way in to `invoke()`. */
export class AgentServer {
  readonly root: string
  private readonly store: ScriptStore
  private readonly server: NonNullable<Host['server']>
  private readonly spareWorker: SpareWorker
  private readonly sessions = new Map<string, Session>()
  private readonly running = new Set<Promise<Result>>()
  private readonly stopWatching = new Set<() => void>()

  constructor(folder: string, { toolset, trustWorktree, pin: shared }: ServerOptions = {}) {
    this.root = findRoot(folder)
    const pin = trustWorktree ? undefined : (shared ?? new Pin(this.root))
    this.store = openStoreAt(this.root, pin)
    this.server = { pin, toolset }
    this.spareWorker = new SpareWorker(this.root)
    this.spareWorker.refill()
  }

  /** From the generated files alone, so listing runs no code. */
  async tools(): Promise<DescribedTool[]> {
    const catalog = readGeneratedCatalog(this.root)
    const offered = toolsetActions(catalog, this.server.toolset)
    const allowed = await allowedActions(this.root, offered, 'agent')
    const graph = new Graph(catalog.actions)
    const hasService = allowed.some(({ id }) => staysUp(graph, id))
    const actions = [...allowed, RUN_LOGS, ...(hasService ? [RUN_SERVICES] : [])]
    return actions.map((action) => ({
      spec: { ...toolSpec(action), output: servedResultSchema(action) },
      title: action.name,
      effect: action.effect,
    }))
  }

  instructions(): string | undefined {
    const { toolset } = this.server
    return toolset === undefined
      ? undefined
      : findToolset(readGeneratedCatalog(this.root), toolset).instructions
  }

  async call(
    name: string,
    inputs: unknown,
    { caller = 'agent', approve, canAsk, confine, ownSecrets, ...options }: AgentCall,
  ): Promise<Result> {
    const { conversation, runIds } = this.sessionOf(options.sessionId)
    const isAgent = caller === 'agent'
    const call: Call = { ...options, id: name, byToolName: isAgent, caller, inputs }
    if (isAgent && name === RUN_LOGS.toolName) {
      return builtIn(call, readRunLogs(this.root, inputs, runIds))
    }
    if (isAgent && name === RUN_SERVICES.toolName) {
      return builtIn(call, runServicesTool(this.root, inputs, options.sessionId))
    }

    const { server, spareWorker } = this
    const host = { approve, canAsk, confine, ownSecrets, server, spareWorker, conversation }
    const running = invoke(this.store, call, host)
    this.running.add(running)
    const result = await running.finally(() => this.running.delete(running))
    if (isAgent) forgetOldest(runIds.add(result.runId))
    // Starting the next spare worker takes milliseconds, so it waits until the answer has gone out.
    setTimeout(() => this.spareWorker.refill(), 5).unref()
    return result
  }

  /** Records a call that the host cannot make, without its inputs: they may hold unknown secrets. */
  refuse(call: Pick<Call, 'id' | 'caller' | 'sessionId'>, error: unknown): Result {
    return refuse(this.root, identify(call), { error })
  }

  /** Polls, since a watch would end when a switch of branch removes the folder. */
  onChange(listener: () => void): () => void {
    const file = join(this.root, ACTIONS_FILE)
    const notify = (): void => listener()
    const stop = (): void => unwatchFile(file, notify)
    watchFile(file, { interval: 250, persistent: false }, notify)
    this.stopWatching.add(stop)
    return stop
  }

  /** Waits for the calls that are still running, so that each gets its audit record. */
  async close(): Promise<void> {
    for (const stop of this.stopWatching) stop()
    await Promise.allSettled([this.spareWorker.close(), ...this.running])
  }

  private sessionOf(id: string): Session {
    const session = this.sessions.get(id) ?? { conversation: new Conversation(), runIds: new Set() }
    this.sessions.delete(id)
    forgetOldest(this.sessions.set(id, session))
    return session
  }
}

async function builtIn(call: Call, answer: Promise<Json>): Promise<Result> {
  const identity = identify(call)
  return resultOf(identity, await answer.then(succeeded, failedOutcome))
}

function forgetOldest(collection: Set<string> | Map<string, unknown>): void {
  const [oldest = ''] = collection.keys()
  if (collection.size > REMEMBERED) collection.delete(oldest)
}
