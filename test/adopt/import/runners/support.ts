import { chmodSync, mkdirSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { expect } from 'vitest'
import type { Report } from '../../../../tools/adopt/import/plan-import.js'
import type { Action, Catalog } from '../../../../tools/catalog/action.js'
import { findProgram, testWith } from '../../../support/programs.js'
import { createProject, start, type Files, type StartOptions } from '../../../support/project.js'

export function testWithRunner(program: string) {
  return testWith(findProgram(program), `Run .ci/install for ${program}.`)
}

/** A repository in which ops and `program` run offline, with a home of their own. */
export function runnerProject(program: string, files: Files) {
  const project = createProject(files)
  for (const [file, content] of Object.entries(files)) {
    if (String(content).startsWith('#!')) chmodSync(project.path(file), 0o755)
  }
  const home = join(project.root, '../home')
  mkdirSync(home)
  const env = {
    HOME: home,
    PATH: [dirname(findProgram(program) ?? ''), process.env.PATH].join(delimiter),
    MISE_OFFLINE: '1',
    MISE_DISABLE_UPDATE_WARNING: '1',
    MISE_TRUSTED_CONFIG_PATHS: project.root,
  }
  const ops = (args: string[], options?: StartOptions) =>
    project.ops(args, { ...options, env: { ...env, ...options?.env } })
  return {
    ...project,
    ops,
    env,
    tool: (args: string[], input = '') =>
      start(program, args, { cwd: project.root, env, input }).done,
    action: (id: string) =>
      (project.readJson('.ops/generated/actions.json') as Catalog).actions.find(
        (each) => each.id === id,
      ) as Action,
    async import(...args: string[]) {
      const { code, stdout, stderr } = await ops(['import', '--json', ...args])
      expect({ code, stderr }).toEqual({ code: 0, stderr: '' })
      const report = JSON.parse(stdout) as Report
      return {
        ...report,
        names: report.imported.map(({ name }) => name).sort(),
        reasons: Object.fromEntries(report.skipped.map(({ name, reason }) => [name, reason])),
      }
    },
    /** Both must print `stdout`, and end with the same status. */
    async agree(opsArgs: string[], toolArgs: string[], stdout: string, input = '') {
      const ours = await ops(['run', '--exit-code', ...opsArgs], { input })
      const theirs = await this.tool(toolArgs, input)
      expect(theirs.stdout, theirs.stderr).toBe(stdout)
      expect([ours.stdout, ours.code], ours.stderr).toEqual([stdout, theirs.code])
    },
    async refuses(args: string[], message: RegExp) {
      const { code, stderr } = await ops(args)
      expect(stderr).toMatch(message)
      expect(code).not.toBe(0)
      expect(project.exists('pwned')).toBe(false)
    },
  }
}

export function asOnWindows(files: Record<string, string>) {
  const saved = Object.entries(files).map(([file, text]) => [
    file,
    `\ufeff${text.replaceAll('\n', '\r\n')}`,
  ])
  return Object.fromEntries(saved) as Files
}
