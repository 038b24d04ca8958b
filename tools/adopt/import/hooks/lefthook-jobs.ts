// Turns the jobs of one of lefthook's hooks into steps, in lefthook's order.
import { posix } from 'node:path'
import { listOf, recordOf } from '../../../base/json.js'
import { shellWord } from '../../../generate/shell.js'
import { scalarText, Skip, textOf, type Fields } from '../entry.js'
import { labelOfCommand, type HookEntry } from './hook-entry.js'
import { bashOf, skipTests, takesStaged } from './lefthook-command.js'
import { isNarrow, stagedGlobs, type Filter } from './lefthook-globs.js'

export interface Hook {
  name: string
  entry: HookEntry
  /** The top of the config. */
  config: Fields
}

/** The steps that come before, and whether the next starts even after their failure. */
export interface Turn {
  needs: string[]
  always: boolean
}

/** `levels` has the hook, then each group down to the one whose jobs these are. Gives the last steps. */
export function addJobs(hook: Hook, levels: Fields[], group: Fields, first: Turn): string[] {
  const add = (job: Fields, turn: Turn): string[] => {
    if (job.group) return addJobs(hook, [...levels, job], recordOf(job.group), turn)
    const name = textOf(job.name) ?? textOf(job.run) ?? textOf(job.script) ?? '(no name)'
    const step = hook.entry.addPart(name, () => addJob(hook, [...levels, { ...job, name }], turn))
    return step ? [step] : turn.needs
  }
  const jobs = jobsOf(group)
  if (group.parallel === true) return [...new Set(jobs.flatMap((job) => add(job, first)))]
  const next = (turn: Turn, job: Fields): Turn => ({ needs: add(job, turn), always: !group.piped })
  return jobs.reduce(next, first).needs
}

function jobsOf({ jobs, commands, scripts }: Fields): Fields[] {
  const named = (map: unknown): (Fields & { name: string })[] =>
    Object.entries(recordOf(map))
      .map(([name, job]) => ({ ...recordOf(job), name }))
      .sort(inLefthooksOrder)
  return [
    ...listOf(jobs).map(recordOf),
    ...named(commands),
    ...named(scripts).map((job) => ({ ...job, script: job.name })),
  ]
}

/** By `priority`, then by the number that a name starts with, then by name. */
function inLefthooksOrder(a: Fields & { name: string }, b: typeof a): number {
  const priority = (job: typeof a): number => Number(job.priority) || Number.MAX_SAFE_INTEGER
  const number = ({ name }: typeof a): number =>
    Number(/^\d+/.exec(name) ?? Number.MAX_SAFE_INTEGER)
  return priority(a) - priority(b) || number(a) - number(b) || (a.name < b.name ? -1 : 1)
}

function addJob(hook: Hook, levels: Fields[], turn: Turn): string {
  const job = levels.at(-1) ?? {}
  const name = String(job.name)
  const all = (field: string): string[] =>
    levels.flatMap((level) => [level[field]].flat().flatMap((each) => textOf(each) ?? []))
  if ([name, ...all('tags')].some((tag) => all('exclude_tags').includes(tag))) {
    throw new Skip('"exclude_tags" turns it off. Turn it on to import it.')
  }
  if (all('file_types').some((type) => type !== 'not symlink')) {
    throw new Skip('ops chooses files by name alone. Replace its "file_types" with a "glob".')
  }
  if (all('exclude').some((glob) => /\\\.|[|$^]/.test(glob.replaceAll('[^', '')))) {
    throw new Skip('Its "exclude" is a regular expression. Make it a list of globs.')
  }
  const filter: Filter = {
    globs: all('glob'),
    excludes: all('exclude'),
    root: posix.join(all('root').at(-1) ?? '.', '.'),
    stopsAtSlash: hook.config.glob_matcher === 'doublestar',
  }
  const run = runOf(hook, job, filter.root)
  const command = { hook: hook.name, run, filter, files: all('files').at(-1) }
  const skipIf = levels.flatMap(skipTests)
  const checksCommit = hook.name === 'pre-commit'
  const fix = checksCommit && job.stage_fixed === true
  const namesOtherFiles = /\{(all_files|push_files|files)\}/.test(run)
  const waitsForMatch = checksCommit && !job.script && !namesOtherFiles && isNarrow(filter)
  const isStaged = takesStaged({ ...command, skipIf }) || waitsForMatch
  if (job.timeout) {
    hook.entry.notes.add(
      `"${name}" loses its timeout. Give the workflow one, or make it an action.`,
    )
  }
  return hook.entry.addStep(name === job.run ? labelOfCommand(name) : name, {
    ...turn,
    command: `${job.interactive === true ? 'exec </dev/tty\n' : ''}${bashOf({ ...command, skipIf })}`,
    cwd: filter.root,
    env: envOf(levels),
    // Without `staged`, a fix would also stage the files that it creates.
    globs: isStaged ? stagedGlobs(filter) : fix ? ['**'] : undefined,
    fix,
  })
}

function runOf({ name: hook, config }: Hook, job: Fields, root: string): string {
  const [script, args] = [textOf(job.script), textOf(job.args)]
  const file = script && posix.join(textOf(config.source_dir) ?? '.lefthook', hook, script)
  const words = file
    ? [textOf(job.runner), shellWord(`./${posix.relative(root, file)}`), args ?? '{0}']
    : [job.run === undefined ? undefined : scalarText(job.run, 'run').trim(), args]
  const templates = {
    ...recordOf(config.templates),
    lefthook_job_name: shellWord(String(job.name)),
  }
  const line = Object.entries(templates).reduce(
    (text, [key, value]) => text.replaceAll(`{${key}}`, () => scalarText(value ?? '', key)),
    words.filter(Boolean).join(' '),
  )
  if (!file && !words[0]) throw new Skip('It has no "run" and no "script". Give it one.')
  if (/^((npx|bunx|pnpm|yarn|exec|-\S+) +)*lint-staged( +-\S+)*$/.test(line)) {
    throw new Skip(
      "It only calls lint-staged. Import lint-staged's config, which gives a workflow.",
    )
  }
  // git gives these no arguments, and "$@" may be the staged files there.
  return hook === 'pre-commit' ? line.replace(/ ?\{\d+\}/g, '') : line
}

/** lefthook expands variables in these values. */
function envOf(levels: Fields[]): Record<string, string> {
  const entries = levels.flatMap(({ env }) => Object.entries(recordOf(env)))
  const expanding = (text: string): string =>
    text.replace(
      /\$(?:(\w+)|\{(\w+)\})/g,
      (_, bare?: string, braced?: string) => `\${env:${bare ?? braced}}`,
    )
  return Object.fromEntries(
    entries.map(([name, value]) => [name, expanding(scalarText(value, name))]),
  )
}
