import type { Action } from '../../catalog/action.js'
import { jobEnvironmentOf } from '../../catalog/github-triggers.js'
import { mayAsk } from '../../catalog/graph.js'
import { LAUNCHER } from '../../catalog/paths.js'
import type { Config } from '../../define/config.js'
import type { Permissions } from '../../define/github-workflow.js'
import { PACKAGE_MANAGERS, type PackageManager } from '../package-managers.js'
import type { Package } from '../packages.js'

/** What the workflow tells `ops ci`. */
export const APPROVAL_TOKEN_VARIABLE = 'OPS_APPROVAL_TOKEN'
export const MATRIX_VARIABLE = 'OPS_MATRIX'

const CHECKOUT = 'actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1'
const SETUP_NODE = 'actions/setup-node@820762786026740c76f36085b0efc47a31fe5020'

export const PINNED_VERSIONS = new Map([
  [CHECKOUT, 'v7.0.1'],
  [SETUP_NODE, 'v7.0.0'],
])

export interface JobFacts {
  action: Action
  /** The action, then all that it reaches. */
  reached: readonly Action[]
  config: Config
  packages: readonly Package[]
}

export function jobOf(facts: JobFacts): object {
  const { action, reached, packages } = facts
  const { runsOn = 'ubuntu-latest', matrix, setup = [] } = action.github ?? {}
  const environment = jobEnvironmentOf(action)
  const checksApproval = environment !== undefined && reached.some(mayAsk)
  const permissions: Permissions = { contents: 'read', ...action.github?.permissions }
  if (checksApproval && permissions.actions !== 'write') permissions.actions = 'read'
  return {
    'runs-on': runsOn,
    environment,
    permissions,
    strategy: matrix && {
      // One failure must not cancel the others halfway through their work.
      'fail-fast': false,
      'max-parallel': reached.some(({ exclusive }) => exclusive) ? 1 : undefined,
      matrix,
    },
    steps: [
      { uses: CHECKOUT, with: { 'persist-credentials': false } },
      { uses: SETUP_NODE, with: { 'node-version': 24, 'package-manager-cache': false } },
      ...setup,
      ...packages.map(({ folder, manager }) => ({
        name: 'Install dependencies',
        'working-directory': folder === '.' ? undefined : folder,
        ...installStep(manager),
      })),
      runStep(facts, checksApproval),
    ],
  }
}

function installStep(manager: PackageManager): object {
  const { ciInstall, jobFlags = [], jobEnv } = PACKAGE_MANAGERS[manager]
  return { env: jobEnv, run: [ciInstall.join(' && '), ...jobFlags].join(' ') }
}

/** Only this step gets secrets, so no install script sees them. */
function runStep(facts: JobFacts, checksApproval: boolean): object {
  const { id, github } = facts.action
  // A setup step may export credentials, which an unset secret of that name must not blank.
  const sourceOf = (name: string): string =>
    github?.setup?.length && name !== 'GITHUB_TOKEN'
      ? `secrets.${name} || env.${name}`
      : `secrets.${name}`
  const env = [
    ...secretsOf(facts).map((name) => [name, `\${{ ${sourceOf(name)} }}`]),
    ...(checksApproval ? [[APPROVAL_TOKEN_VARIABLE, '${{ github.token }}']] : []),
    ...(github?.matrix ? [[MATRIX_VARIABLE, '${{ toJSON(matrix) }}']] : []),
  ]
  return {
    name: `Run ${id}`,
    id: 'ops',
    // The runner signals only the process that it started, so no shell may stand in between.
    run: `exec ${LAUNCHER} ci ${id}`,
    env: env.length > 0 ? (Object.fromEntries(env) as object) : undefined,
  }
}

function secretsOf({ reached, config }: JobFacts): string[] {
  const declared = reached.flatMap(({ secrets }) => secrets.map((name) => name.replace(/\?$/, '')))
  const webhooks = (config.notify ?? [])
    .filter(({ actions }) => !actions || reached.some(({ id }) => actions.includes(id)))
    .map(({ urlSecret }) => urlSecret)
  return [...new Set([...declared, ...webhooks])].sort()
}
