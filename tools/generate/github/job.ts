import type { Action } from '../../catalog/action.js'
import { jobEnvironmentOf } from '../../catalog/github-triggers.js'
import { mayAsk } from '../../catalog/graph.js'
import { LAUNCHER } from '../../catalog/paths.js'
import type { Config } from '../../define/config.js'
import type { Permissions } from '../../define/github-workflow.js'
import { PACKAGE_MANAGERS, type PackageManager } from '../package-managers.js'
import type { Package } from '../packages.js'
import { CHECKOUT, SETUP_NODE } from './pins.js'
import { SANDBOX_STEP, uploadStep } from './steps.js'

/** What the workflow tells `ops ci`. */
export const APPROVAL_TOKEN_VARIABLE = 'OPS_APPROVAL_TOKEN'
export const MATRIX_VARIABLE = 'OPS_MATRIX'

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
      ...(reached.some(({ sandbox }) => sandbox) ? [SANDBOX_STEP] : []),
      ...setup,
      ...packages.map(({ folder, manager }) => ({
        name: 'Install dependencies',
        'working-directory': folder === '.' ? undefined : folder,
        ...installStep(manager),
      })),
      runStep(facts, checksApproval),
      ...(facts.config.github?.enterpriseServer ? [] : [uploadStep(action.id)]),
    ],
  }
}

function installStep(manager: PackageManager): object {
  const { ciInstall, ciEnv } = PACKAGE_MANAGERS[manager]
  return { env: ciEnv, run: ciInstall.join(' && ') }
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
