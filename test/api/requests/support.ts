import { readdirSync } from 'node:fs'
import { action, generatedProject, type Files, type Project } from '../../support/project.js'
import { openTerminal } from '../../support/terminal.js'

export const SHIP = 'echo "shipped $INPUT_NOTE" >> shipped; echo "done with $DEPLOY_TOKEN"\n'

export const FILES = {
  '.gitignore': 'shipped\nloaded\n',
  'scripts/ship.sh': SHIP,
  '.ops/deploy.ts': action(`agentTool: true, confirm: 'Ship it?', secrets: ['DEPLOY_TOKEN?'],
    inputs: { note: { type: 'text', description: 'Why', default: 'v1' } },
    sources: ['scripts/**'], command: 'sh scripts/ship.sh'`),
}

/** Generated and committed, with no remote. */
export async function committedProject(more: Files = {}) {
  const project = await generatedProject({ ...FILES, ...more })
  project.git('init', '-q', '-b', 'main')
  project.git('add', '-A')
  project.git('commit', '-qm', 'Reviewed')
  return project
}

/** The id of the request that an agent's call becomes. */
export async function ask(project: Project, inputs = {}, tool = 'deploy') {
  const { error } = await project.call(tool, inputs)
  if (!error?.requestId) throw new Error(`No request was made: ${JSON.stringify(error)}`)
  return error.requestId
}

export async function waiting(project: Project) {
  const { stdout } = await project.ops(['approvals', '--json'])
  return (JSON.parse(stdout) as { requestId: string }[]).map(({ requestId }) => requestId)
}

/** `ops approve` on a terminal, with its first question open. */
export async function review(project: Project, id: string, env = {}) {
  const terminal = openTerminal(project, `ops approve ${id}`, { env })
  await terminal.shows('Approve? [y/N]')
  return terminal
}

export async function approve(project: Project, id: string, env = {}) {
  const terminal = await review(project, id, env)
  terminal.type('y', 'Enter')
  return { code: await terminal.exitCode(), screen: terminal.screen() }
}

export function fileOf(project: Project, id: string) {
  const folder = '.ops/.state/requests'
  return `${folder}/${readdirSync(project.path(folder)).find((name) => name.startsWith(id))}`
}

/** The variables of a process whose clock is that many minutes ahead. */
export function minutesLater(project: Project, minutes: number) {
  const clock = `../clock-${minutes}.cjs`
  project.write({ [clock]: `const now = Date.now; Date.now = () => now() + ${minutes} * 60000` })
  return { NODE_OPTIONS: `--require ${project.path(clock)}` }
}
