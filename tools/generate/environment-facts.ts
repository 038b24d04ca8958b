// Environments and secret sources in words, for every place that shows them.
import type { Action, Catalog } from '../catalog/action.js'
import { CALLERS } from '../define/caller.js'
import type { SecretSources } from '../define/config.js'
import { describeCallers } from '../policy/gate.js'
import { linkTo } from './guide.js'
import { code, table, text } from './markdown.js'

/** As in "prod needs approval", for each environment that differs from the plain one. */
export function environmentFacts({ environments = {} }: Action): string[] {
  return Object.entries(environments).flatMap(([name, { confirm, callers }]) => {
    const facts = [
      confirm && 'needs approval',
      callers && `runs only from ${describeCallers(callers)}`,
    ].filter(Boolean)
    return facts.length > 0 ? `${name} ${facts.join(' and ')}` : []
  })
}

export function describeSource(command: SecretSources[string]): string {
  return [command].flat().join(' ')
}

/** The sections of .ops/README.md. A variable's value is left to the config. */
export function environmentSections({ config, actions }: Catalog): string[] {
  const environments = Object.entries(config.environments ?? {})
  const rows = environments.map(([name, { env = {}, envFile = [], confirm, callers }]) => [
    code(name),
    text(describeCallers(callers ?? CALLERS)),
    confirm ? 'each run' : '',
    [
      ...Object.keys(env).map(code),
      ...[envFile].flat().map((file) => `those of ${code(file)}`),
    ].join(', '),
    actions
      .filter((action) => Object.hasOwn(action.environments ?? {}, name))
      .map(linkTo)
      .join(', '),
  ])
  const sourceRows = (where: string, sources: SecretSources = {}): string[][] =>
    Object.entries(sources).map(([name, command]) => [
      code(name),
      where,
      code(describeSource(command)),
    ])
  const sources = [
    ...environments.flatMap(([name, { secretSources }]) =>
      sourceRows(`in ${code(name)}`, secretSources),
    ),
    ...sourceRows('it is not set', config.secretSources),
  ]
  return [
    ...(rows.length > 0
      ? [
          '## Environments',
          table(['Environment', 'Chosen from', 'Needs approval', 'Variables', 'Actions'], rows),
        ]
      : []),
    ...(sources.length > 0
      ? ['## Where secrets come from', table(['Secret', 'When', 'Command'], sources)]
      : []),
  ]
}
