// The same commands, run by plain bash and by ops as `ops init` sets it up.
import { chmodSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import {
  action,
  createProject,
  repository,
  start,
  waitFor,
  type Files,
  type Project,
} from '../../support/project.js'
import { openTerminal, terminalTest } from '../../support/terminal.js'
import { COMMANDS, FIXTURES, INPUT, type Command } from './commands.js'
import { DIFFERENCES } from './differences.js'
import { driverOf, SETTINGS, type SettingName } from './settings.js'

const PATIENCE_MS = 600_000
const SETTING_NAMES = Object.keys(SETTINGS) as SettingName[]
/** The message that ops adds to a failure, with its colours. */
// eslint-disable-next-line no-control-regex
const FAILURE_MESSAGE = /^(\x1b\[[\d;]*m)*FAILED\b[^]*/m

terminalTest(
  'output, status and files agree with bash, but for the differences that the manual states',
  async () => {
    const project = await setUp()
    await Promise.all(SETTING_NAMES.map((setting) => runAll(project, setting)))

    for (const setting of SETTING_NAMES) {
      const names = ordinaryIn(setting)
      expect(names.length).toBeGreaterThanOrEqual(50)
      for (const name of names) {
        const [bash, ops] = bothSides(project, setting, name)
        expect.soft(ops, `${name}, ${setting}`).toEqual(bash)
      }
      // Two sides that both failed to start would agree as well.
      expect(bothSides(project, setting, 'trap')[0]).toMatchObject({
        stdout: 'working\ncleaned\n',
        status: setting === 'hook' ? 1 : 5,
        files: { cleaned: expect.any(String) },
      })
    }

    const manual = readFileSync(join(repository, 'docs/scripts.md'), 'utf8').replace(/\s+/g, ' ')
    for (const [name, { stated, setting, bash, ops }] of Object.entries(DIFFERENCES)) {
      expect.soft(/### Differences from bash (.*?) ## /.exec(manual)?.[1]).toContain(stated)
      const printed = bothSides(project, setting, name).map(({ stdout }) => stdout)
      expect.soft(printed, name).toEqual([bash, ops])
    }
  },
  PATIENCE_MS,
)

async function setUp(): Promise<Project> {
  const project = createProject({ 'package.json': '{}', input: INPUT })
  project.git('init', '-q')
  project.install()
  expect(await project.ops(['init'])).toMatchObject({ code: 0 })
  for (const [name, command] of Object.entries({ ...COMMANDS, ...DIFFERENCES })) {
    project.write(filesFor(name, command))
  }
  for (const [file, text] of Object.entries(FIXTURES)) project.write({ [`fixtures/${file}`]: text })
  for (const setting of SETTING_NAMES) project.write({ [`${setting}.sh`]: driverOf(setting) })
  project.write({
    'plain-hooks/pre-commit': '#!/bin/sh\nexec bash "plain/$name"\n',
    'turn/.keep': '',
    'work/.keep': '',
  })
  chmodSync(project.path('plain-hooks/pre-commit'), 0o755)
  expect(await project.ops(['gen'])).toMatchObject({ code: 0 })
  expect(await project.ops(['hooks', 'install'])).toMatchObject({ code: 0 })
  return project
}

function filesFor(name: string, { command, keys }: Command): Files {
  const fields = `command: ${JSON.stringify(command)}, cwd: 'work/\${env:SETTING}'`
  const startedBy = (id: string) =>
    (typeof command === 'string' ? ['bash', '--norc', '-c', command, id] : command)
      .map((word) => `'${word.replaceAll("'", `'\\''`)}'`)
      .join(' ')
  return {
    [`.ops/${name}.ts`]: action(fields),
    // A hook stops at its first failure, so each commit gives the turn to one action.
    [`.ops/hook-${name}.ts`]: action(
      `${fields}, on: { gitHook: 'pre-commit' }, when: { files: ['turn/${name}'] }`,
    ),
    [`plain/${name}`]: `cd "work/$SETTING"
      [ "$SETTING" != hook ] || exec ${startedBy(`hook-${name}`)}
      exec ${startedBy(name)}`,
    ...(keys && { [`keys/${name}`]: keys.join('\n') }),
  }
}

function ordinaryIn(setting: SettingName): string[] {
  return Object.keys(COMMANDS).filter(
    (name) => setting === 'terminal' || !COMMANDS[name]?.isForTerminal,
  )
}

async function runAll(project: Project, setting: SettingName): Promise<void> {
  const differing = Object.keys(DIFFERENCES).filter(
    (name) => DIFFERENCES[name]?.setting === setting,
  )
  const args = [`${setting}.sh`, ...ordinaryIn(setting), ...differing]
  if (setting !== 'terminal') {
    const { done } = start('bash', args, { cwd: project.root, detached: true })
    return expect(await done).toMatchObject({ code: 0, stderr: '' })
  }
  const terminal = openTerminal(project, `bash ${args.join(' ')}`)
  await waitFor(() => project.exists('seen/terminal/done'), PATIENCE_MS - 60_000).catch(() => {
    throw new Error(`The terminal is stuck at:\n${terminal.screen()}`)
  })
}

function bothSides(project: Project, setting: SettingName, name: string) {
  return ['bash', 'ops'].map((side) => {
    const folder = `seen/${setting}/${name}/${side}`
    const status = Number(project.read(`${folder}/status`))
    const printed = (stream: string): string => {
      if (!project.exists(`${folder}/${stream}`)) return ''
      const bytes = readFileSync(project.path(`${folder}/${stream}`), 'latin1')
      const own = side === 'ops' && status !== 0 ? bytes.replace(FAILURE_MESSAGE, '') : bytes
      // A screen has empty rows below its text.
      return setting === 'terminal' ? own.replace(/\n*$/, '\n') : own
    }
    const files = filesIn(project.path(`${folder}/files`))
    return { status, stdout: printed('stdout'), stderr: printed('stderr'), files }
  })
}

/** The mode and content of all that is in a folder. */
function filesIn(folder: string): Record<string, string> {
  return Object.fromEntries(
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => {
      const path = join(folder, file)
      const stats = lstatSync(path)
      const target = stats.isSymbolicLink() ? readlinkSync(path) : ''
      const content = stats.isFile() ? readFileSync(path, 'latin1') : target
      return [file, `${stats.mode.toString(8)} ${content}`]
    }),
  )
}
