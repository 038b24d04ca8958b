// The tasks of a Taskfile and of the files that it includes, under the names that Task gives them.
// Task's own listing would fetch remote includes.
import { join, resolve } from 'node:path'
import { isMap, isScalar, LineCounter, parseDocument } from 'yaml'
import { isFile, isFolder } from '../../../base/files.js'
import { isRecord, listOf, recordOf } from '../../../base/json.js'
import { textOf, unreadable, type Fields, type Source } from '../entry.js'
import { isInRepository, readSource } from '../source-file.js'
import { firstOf } from '../spellings.js'
import { readYaml } from '../syntaxes.js'

export const findTaskfile = firstOf(
  ...['.yml', '.yaml', '.dist.yml', '.dist.yaml'].flatMap((end) => [
    `Taskfile${end}`,
    `taskfile${end}`,
  ]),
)

export interface TaskfileTask {
  name: string
  fields: Fields
  isPrivate: boolean
  group?: string
  /** The comment line above it. */
  comment?: string
  /** The full name of a task that it names. */
  qualify: (name: string) => string
}

interface Taskfile {
  top: Fields
  /** By `section.name`: where a task or an include is written. */
  keys: Map<string, { line: number; comment?: string }>
}

export function readTaskfile(text: string): Taskfile {
  const top = recordOf(readYaml(text))
  const lineCounter = new LineCounter()
  const document = parseDocument(text, { lineCounter, uniqueKeys: false })
  const lines = text.split(/\r?\n/)
  const keys: Taskfile['keys'] = new Map()
  for (const section of ['tasks', 'includes']) {
    const map = document.get(section, true)
    for (const { key } of isMap(map) ? map.items : []) {
      if (!isScalar(key)) continue
      const { line } = lineCounter.linePos(key.range?.[0] ?? 0)
      const comment = /^\s*# +(\w.*)/.exec(lines[line - 2] ?? '')?.[1]?.trim()
      keys.set(`${section}.${String(key.value)}`, { line, comment })
    }
  }
  return { top, keys }
}

export class Taskfiles {
  readonly tasks: TaskfileTask[]
  readonly files = new Set<string>()
  /** The `vars` and `env` that hold for more than one task. */
  readonly settings: unknown[] = []
  readonly variables = new Set<string>()
  /** The includes that were not followed, with the reason. */
  readonly unread = new Map<string, string>()
  readonly hasDotenv: boolean

  constructor(
    private readonly root: string,
    first: Source,
  ) {
    const source = first as Source<Taskfile>
    this.hasDotenv = listOf(source.document.top.dotenv).length > 0
    this.tasks = this.read(source, [])
  }

  private read(source: Source<Taskfile>, parents: string[]): TaskfileTask[] {
    const { top, keys } = source.document
    if (!/^3/.test(String(top.version))) {
      throw unreadable(source.path, `is no Taskfile of version 3. Start it with: version: '3'.`)
    }
    for (const section of ['tasks', 'includes']) {
      if (!isRecord(top[section] ?? {})) {
        throw unreadable(source.path, `needs names below "${section}". Correct that.`)
      }
    }
    this.files.add(source.path)
    this.addSettings(top.vars, top.env)
    const own = Object.entries(recordOf(top.tasks)).map(([name, value]): TaskfileTask => {
      const fields = isRecord(value) ? value : { cmds: value }
      const { comment } = keys.get(`tasks.${name}`) ?? {}
      const group = /^([^:]+):./.exec(name)?.[1]
      return { name, fields, comment, group, isPrivate: fields.internal === true, qualify: String }
    })
    const included = Object.entries(recordOf(top.includes)).flatMap(([namespace, value]) =>
      this.include(source, namespace, isRecord(value) ? value : { taskfile: value }, parents),
    )
    const tasks = [...own, ...included]
    // A leading colon names a task of the including file.
    const fromTop = (task: TaskfileTask) => (name: string) => task.qualify(name).replace(/^:/, '')
    return parents.length > 0 ? tasks : tasks.map((task) => ({ ...task, qualify: fromTop(task) }))
  }

  private addSettings(...maps: unknown[]): void {
    this.settings.push(...maps)
    for (const map of maps) for (const name of Object.keys(recordOf(map))) this.variables.add(name)
  }

  private include(
    from: Source<Taskfile>,
    namespace: string,
    include: Fields,
    parents: string[],
  ): TaskfileTask[] {
    const line = from.document.keys.get(`includes.${namespace}`)?.line ?? 1
    const written = this.expand(textOf(include.taskfile) ?? '', from)
    const leave = (problem: string): [] => {
      const reason = `Line ${line} of ${from.path} includes a file that ${problem}`
      this.unread.set(`${namespace}:*`, reason)
      return []
    }
    if (/^(\w+:\/\/|git@|~)/.test(written)) return leave('is outside the repository. Copy it in.')
    if (/\{\{|\$/.test(written)) {
      return leave('only Task can find. Spell out its path, and import again.')
    }
    const place = resolve(this.root, from.folder, written)
    const file = isFolder(place) ? join(place, findTaskfile(place)[0] ?? '') : place
    if (!isFile(file)) {
      if (include.optional === true) return []
      const fix = 'Correct the path, or add optional: true.'
      throw unreadable(from.path, `includes ${written} at line ${line}, which is missing. ${fix}`)
    }
    if (!isInRepository(this.root, file)) return leave('is outside the repository. Move it in.')
    const source = readSource(this.root, file, readTaskfile)
    if ([...parents, from.path].includes(source.path)) {
      throw unreadable(
        from.path,
        `includes ${source.path} in a circle, at line ${line}. Remove that.`,
      )
    }

    this.addSettings(include.vars)
    const isFlat = include.flatten === true
    const qualified = (name: string): string =>
      isFlat ? name : name.startsWith(':') ? name.slice(1) : `${namespace}:${name}`
    return this.read(source, [...parents, from.path])
      .filter(({ name }) => !listOf(include.excludes).includes(name))
      .map((task) => ({
        ...task,
        name: qualified(task.name),
        group: isFlat ? task.group : namespace,
        isPrivate: task.isPrivate || include.internal === true,
        qualify: (name) => qualified(task.qualify(name)),
      }))
  }

  /** Fills in the variables that are only text. */
  private expand(path: string, from: Source<Taskfile>): string {
    const known = recordOf(from.document.top.vars)
    const once = (text: string): string =>
      text.replace(/\{\{\s*\.(\w+)\s*\}\}/g, (all, name: string) => textOf(known[name]) ?? all)
    return once(once(path))
  }
}
