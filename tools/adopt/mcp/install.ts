import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { readGeneratedCatalog } from '../../catalog/generated-catalog.js'
import { ACTIONS_FILE, LAUNCHER } from '../../catalog/paths.js'
import { Failure } from '../../define/failure.js'
import { editFile } from '../edit-file.js'
import type { Client } from './clients.js'

export interface Installation {
  file: string
  changed: boolean
  /** Forwarded by name. No value is ever written. */
  variables: string[]
  /** Such as `AWS_*`, which no client can forward. */
  families: string[]
}

export function installMcp(root: string, client: Client): Installation {
  const missing = [LAUNCHER, ACTIONS_FILE].find((file) => !existsSync(join(root, file)))
  if (missing) {
    const message = `The server needs ${missing}, which does not exist yet. Run "ops gen" first.`
    throw new Failure('INVALID_DEFINITION', message)
  }
  const { config, actions } = readGeneratedCatalog(root)
  const tools = actions.filter(({ agentTool }) => agentTool)
  const declared = tools.flatMap(({ secrets }) => secrets)
  const webhooks = (config.notify ?? []).map(({ urlSecret }) => urlSecret)
  const written = [...declared, ...(config.passEnv ?? []), ...webhooks]
  const secrets = written.map((name) => name.replace(/\?$/, '')).sort()
  const referred = client.passesFew ? referredTo([config, tools]) : []
  const wanted = new Set([...secrets, ...referred, ...(client.withholds ?? [])])
  const names = client.passesAll ? [] : [...wanted]
  const variables = names.filter((name) => !name.endsWith('*'))
  const file = client.otherFiles?.find((other) => existsSync(join(root, other))) ?? client.file
  return {
    file,
    changed: editFile(root, file, (text) => client.addServer(text, variables)),
    variables,
    families: names.filter((name) => name.endsWith('*')),
  }
}

/** The names in each `${env:NAME}`. */
function referredTo(definitions: unknown): string[] {
  return JSON.stringify(definitions).match(/(?<=\$\{env:)\w+(?=\})/g) ?? []
}
