// The program that imports scripts and reports their definitions.
import { realpathSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { kindOf } from '../../define/mark.js'
import { takeChannel } from '../channel.js'
import type { Described, Loaded, LoaderMessage, LoaderRequest } from '../protocol.js'
import { ExitOnImport, importFaults } from './import-faults.js'
import { ModuleGraph } from './module-graph.js'
import { installObservers, observeInto, variablesSet, type Observed } from './observe.js'
import { registerTsx } from './register-tsx.js'
import { toPlain } from './to-plain.js'

const channel = takeChannel<LoaderMessage>()
const request = new Promise<LoaderRequest>((resolve) => process.once('message', resolve))
const graph = new ModuleGraph()
const home = process.cwd()
const exit = process.exit.bind(process)

void main()

async function main(): Promise<void> {
  const { files } = await request
  await registerTsx(
    graph.port,
    files.map((file) => pathToFileURL(file).href),
  )
  installObservers()
  process.exit = (): never => {
    throw new ExitOnImport()
  }
  // What a script's timers do later says nothing about the script that is being imported by then.
  process.on('uncaughtException', () => {})

  // The channel stays referenced, so an import that waits for nothing is a hang like any other.
  process.on('disconnect', () => exit(1))
  await channel.send({ type: 'ready' })
  for (const file of files) {
    const loaded = { ...(await describe(file)), variablesSet: variablesSet() }
    await channel.send({ type: 'loaded', loaded })
  }
  exit(0)
}

async function describe(file: string): Promise<Loaded> {
  const observed: Observed = { variables: {}, volatile: false }
  try {
    const url = pathToFileURL(realpathSync(file)).href
    const described = await importObserved(url, observed)
    return {
      ...described,
      sources: graph.sourcesOf(url),
      snapshot: graph.snapshotOf(url),
    }
  } catch (error) {
    return { faults: importFaults(error) }
  }
}

async function importObserved(
  url: string,
  observed: Observed,
): Promise<Pick<Described, 'kind' | 'definition'>> {
  observeInto(observed)
  try {
    const script = (await import(url)) as { default?: unknown }
    // Still observed, since a getter in the definition may read a variable.
    return {
      kind: 'default' in script ? (kindOf(script.default) ?? null) : undefined,
      definition: toPlain(script.default),
    }
  } finally {
    observeInto(undefined)
    graph.update(observed)
    process.chdir(home)
  }
}
