// The bash that does what lefthook does for one job.
import { listOf, recordOf } from '../../../base/json.js'
import { shellWord } from '../../../generate/shell.js'
import { placesIn } from '../../../process/bash/places.js'
import { Skip, textOf } from '../entry.js'
import { leniency, marked, toBash, type Template } from '../shell-line.js'
import { isNarrow, pathspecs, type Filter } from './lefthook-globs.js'

export interface JobCommand {
  hook: string
  run: string
  filter: Filter
  /** The command that lists `{files}`. */
  files?: string
  /** Bash tests, of which any leaves the job out. */
  skipIf: string[]
}

const PLACEHOLDER = /["']?\{(?:staged_files|all_files|push_files|files|\d+)\}["']?/g
const PUSHED_BEFORE =
  "$(git rev-parse -q --verify '@{push}' 2>/dev/null || git rev-parse -q --verify origin/HEAD || git hash-object -t tree /dev/null)"

const IS_MERGING = 'git rev-parse -q --verify MERGE_HEAD >/dev/null'
const STATES: Record<string, string> = {
  merge: IS_MERGING,
  rebase:
    '[ -d "$(git rev-parse --git-path rebase-merge)" ] || [ -d "$(git rev-parse --git-path rebase-apply)" ]',
  'merge-commit': 'git rev-parse -q --verify HEAD^2 >/dev/null',
}

/** For the `skip` and `only` of a hook, a group or a job. */
export function skipTests({ skip, only }: Record<string, unknown>): string[] {
  if (skip === true || only === false) throw new Skip('It is turned off. Turn it on to import it.')
  const wanted = testsOf(only)
  return [...testsOf(skip), ...(wanted.length > 0 ? [`! { ${wanted.join(' || ')}; }`] : [])]
}

function testsOf(conditions: unknown): string[] {
  return (typeof conditions === 'string' ? [conditions] : listOf(conditions)).flatMap((each) => {
    if (typeof each === 'string') return Object.hasOwn(STATES, each) ? STATES[each]! : 'false'
    const [ref, run] = [textOf(recordOf(each).ref), textOf(recordOf(each).run)]
    const pattern = ref?.replace(/[^*?]+/g, shellWord)
    return [
      ...(pattern ? [`[[ $(git branch --show-current) == ${pattern} ]]`] : []),
      ...(run ? [`sh -c ${shellWord(run)} >/dev/null 2>&1`] : []),
    ]
  })
}

/** Whether ops gives it the staged files, which it does as `"$@"`. */
export function takesStaged({ hook, run }: JobCommand): boolean {
  return run.includes('{staged_files}') && !getsArguments(hook)
}

function getsArguments(hook: string): boolean {
  return /-msg$|^pre-(push|rebase)$|^post-(checkout|merge|rewrite)$/.test(hook)
}

export function bashOf(job: JobCommand): string {
  const before = new Set(job.skipIf.map((test) => `if ${test}; then exit 0; fi`))
  const listOfFiles = (kind: string): string => {
    if (kind === 'staged_files' && takesStaged(job)) return '@'
    const list = kind.toUpperCase()
    before.add(
      [
        `${list}=()`,
        `while IFS= read -r -d '' file; do ${list}+=("$file"); done < <(${listing(kind, job)})`,
        `[ \${#${list}[@]} -gt 0 ] || exit 0`,
      ].join('\n'),
    )
    return `${list}[@]`
  }
  // lefthook leaves a job out when it has no files, even if its command does not name them.
  if (job.files) listOfFiles('files')
  else if (job.hook === 'pre-push' && isNarrow(job.filter)) listOfFiles('push_files')

  const template = templateOf(job.run.trim(), listOfFiles)
  const places = placesIn(marked(template))
  const safe = template.map((part, index) => {
    if (typeof part === 'string' || !part.expansion.includes('@')) return part
    if (places[(index - 1) / 2]?.quoting === 'word') return part
    // Within quotes a list is one text, for a person or for another shell to read.
    const text = `QUOTED_${part.expansion.replace(/\W/g, '') || 'WORDS'}`
    before.add(`${text}=$(printf '%q ' "\${${part.expansion}}")`)
    return { expansion: text }
  })
  const line = toBash(safe)
  return [...before, leniency(line) ?? [], line].flat().join('\n')
}

/** Text and values take turns in it. lefthook quotes each file itself where quotes enclose a list. */
function templateOf(run: string, listOfFiles: (kind: string) => string): Template {
  const template: Template = []
  let end = 0
  for (const { 0: found, index } of run.matchAll(PLACEHOLDER)) {
    const [, open = '', kind = '', close = ''] = /^(.?)\{(\w+)\}(.?)$/.exec(found) ?? []
    const [lead, trail] = open === close ? ['', ''] : [open, close]
    const expansion = kind === '0' ? '@' : /^\d/.test(kind) ? kind : listOfFiles(kind)
    template.push(run.slice(end, index) + lead, { expansion })
    end = index + found.length - trail.length
  }
  return [...template, run.slice(end)]
}

/** A command that prints the files, each followed by a NUL. */
function listing(kind: string, { filter, files }: JobCommand): string {
  const matching = `-- ${pathspecs(filter).map(shellWord).join(' ')}`
  const changed = 'git diff -z --name-only --relative --diff-filter=ACMR'
  if (kind === 'all_files') return `git ls-files -z ${matching}`
  if (kind === 'staged_files') return `${changed} --cached ${matching}`
  if (kind === 'push_files') return `${changed} "${PUSHED_BEFORE}" HEAD ${matching}`
  if (!files) throw new Skip('It has {files}, but no "files" command. Add one.')
  const named = `<(sh -c ${shellWord(files)} | sed 's|^\\./||')`
  return `git ls-files -zco --exclude-standard ${matching} | tr '\\0' '\\n' | grep -Fxf ${named} | tr '\\n' '\\0'`
}
