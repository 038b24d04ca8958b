// The tasks of mise's configs and task folders. mise's own listing would run their templates.
import { readFileSync } from 'node:fs'
import { join, posix, relative, resolve } from 'node:path'
import { globSync } from 'tinyglobby'
import { isFile, isFolder } from '../../../../base/files.js'
import { isRecord, recordOf } from '../../../../base/json.js'
import { isExecutable } from '../../../../process/find-program.js'
import { textOf, type Fields, type Source } from '../../entry.js'
import { isInRepository, readSource } from '../../source-file.js'
import { readToml } from '../../syntaxes.js'

export const TASK_FOLDERS = [
  'mise-tasks',
  '.mise-tasks',
  '.mise/tasks',
  '.config/mise/tasks',
  'mise/tasks',
]

export interface MiseTask {
  name: string
  fields: Fields
  /** The script that it runs, from the root. */
  file?: string
  script?: string
}

const HEADER = /^(?:#|\/\/|::)(?:(MISE|USAGE)|\s*\[(MISE|USAGE)\])(.*)$/
/** What comes between `#MISE` and TOML. Any other such line is part of the usage. */
const SETTING = /^[\w."-]+\s*=/
const EXTENSION = /\.[^.:]+$/

export class MiseTasks {
  readonly byName = new Map<string, MiseTask>()
  /** Those in TOML, from the root. */
  readonly files: string[]
  /** The includes that were not followed, with the reason. */
  readonly unread = new Map<string, string>()

  /** A later config overrides an earlier one. `folder` is the project's, and absolute. */
  constructor(
    private readonly root: string,
    private readonly folder: string,
    configs: Source[],
    usualIncludes: string[],
  ) {
    this.files = configs.map(({ path }) => path)
    const tops = configs.map(({ document }) => recordOf(document))
    const includes = tops.map((top) => recordOf(top.task_config).includes).findLast(Array.isArray)
    for (const include of includes ?? usualIncludes) this.include(String(include))
    for (const top of tops) this.addAll(top.tasks, recordOf(top.task_templates))
  }

  private addAll(tasks: unknown, templates: Fields = {}): void {
    for (const [name, value] of Object.entries(recordOf(tasks))) {
      const own = isRecord(value) ? value : { run: value }
      const fields = { ...recordOf(templates[String(own.extends)]), ...own }
      const earlier = this.byName.get(name)
      const named = textOf(fields.file)
      const file = named && resolve(this.folder, this.expand(named))
      if (file && isFile(file) && isInRepository(this.root, file)) {
        this.addScript(name, file, fields)
      }
      // Without a command, it only describes the task of that name.
      else if (earlier && fields.run === undefined) Object.assign(earlier.fields, fields)
      else this.byName.set(name, { name, fields })
    }
  }

  private expand(path: string): string {
    return path.replace(/\{\{\s*config_root\s*\}\}/, () => this.folder)
  }

  private include(written: string): void {
    const path = this.expand(written)
    if (/^(git::|~)|\{\{/.test(path) || !isInRepository(this.root, resolve(this.folder, path))) {
      const reason = 'It is outside the repository, or only mise can find it. Give a path inside.'
      this.unread.set(`include ${written}`, reason)
      return
    }
    const options = { cwd: this.folder, absolute: true, onlyFiles: false, expandDirectories: false }
    for (const place of globSync(path, options).sort()) {
      if (isFolder(place)) this.addFolder(place)
      else if (place.endsWith('.toml')) this.addToml(place)
    }
  }

  private addToml(file: string): void {
    const { path, document } = readSource(this.root, file, readToml)
    this.files.push(path)
    this.addAll(document)
  }

  private addFolder(folder: string): void {
    const paths = globSync('**', { cwd: folder }).sort()
    const scripts = paths.filter(
      (path) => !path.endsWith('.toml') && isExecutable(join(folder, path)),
    )
    const names = scripts.map((path) =>
      path
        .replaceAll(':', '_')
        .replaceAll('/', ':')
        .replace(/:_default(\.[^.:]+)?$/, ''),
    )
    for (const [index, name] of names.entries()) {
      const short = name.replace(EXTENSION, '')
      this.addScript(names.includes(short) ? name : short, join(folder, scripts[index] ?? ''))
    }
    for (const path of paths) {
      const isConfig = /^\.?mise(\..+)?\.toml$/.test(posix.basename(path))
      if (path.endsWith('.toml') && !isConfig) this.addToml(join(folder, path))
    }
  }

  private addScript(name: string, file: string, own: Fields = {}): void {
    // A task may also be a compiled program.
    const isText = !readFileSync(file).subarray(0, 1024).includes(0)
    const { script, fields } = isText
      ? readSource(this.root, file, readScript).document
      : readScript('')
    this.byName.set(name, {
      name,
      fields: { ...fields, ...own },
      file: relative(this.root, file),
      script,
    })
  }
}

/** mise reads each setting by itself, so a key may come twice, as in a script that writes another. */
function readScript(script: string): { script: string; fields: Fields } {
  const usage: string[] = []
  const fields: Fields = {}
  let setting = ''
  let depth = 0
  for (const [index, line] of script.split(/\r?\n/).entries()) {
    const [, plain, bracketed, content = ''] = HEADER.exec(line) ?? []
    const marker = plain ?? bracketed
    if (marker === 'MISE' && (depth > 0 || SETTING.test(content.trim()))) {
      // After empty lines, so that a fault has the line that it has in the script.
      setting = depth > 0 ? `${setting}\n${content}` : '\n'.repeat(index) + content
      const brackets = content.replace(/"(\\.|[^"\\])*"|'[^']*'/g, '')
      depth += brackets.split(/[[{]/).length - brackets.split(/[\]}]/).length
      if (depth <= 0) addSetting(fields, setting)
    } else if (marker) usage.push(content.trim())
  }
  if (depth > 0) addSetting(fields, setting)
  return { script, fields: { usage: usage.join('\n'), ...fields } }
}

function addSetting(fields: Fields, toml: string): void {
  for (const [key, value] of Object.entries(recordOf(readToml(toml)))) {
    fields[key] = isRecord(value) ? { ...recordOf(fields[key]), ...value } : value
  }
}
