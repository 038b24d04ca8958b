// The targets of a Makefile and of the files that it includes.
import { join, posix, relative, resolve } from 'node:path'
import { globSync, isDynamicPattern } from 'tinyglobby'
import { isFile } from '../../../../base/files.js'
import type { Source } from '../../entry.js'
import { isInRepository, readSource } from '../../source-file.js'
import { readMakefile, type Rule, type Statement } from './lines.js'
import { UNKNOWN, Variables, wordsIn } from './variables.js'

export interface Target {
  name: string
  hasRule: boolean
  isPhony: boolean
  /** The file spells its name, rather than a variable. */
  isSpelled: boolean
  help?: string
  above?: string
  heading?: string
  prerequisites: string[]
  recipe: string[]
}

/** Settings and compilers' lists of headers. They hold no tasks, and may hold secrets. */
const NO_TASKS = /(^|[/.])env(\.[^/]*)?(?<!\.mk)$|\.d$/

export class Makefiles {
  readonly targets = new Map<string, Target>()
  /** Each value that a variable is given, as written. */
  readonly values = new Map<string, string[]>()
  readonly directives: string[] = []
  readonly files: string[] = []
  /** The includes that were not followed, with the reason. */
  readonly unread = new Map<string, string>()
  private readonly variables: Variables
  private readonly folder: string

  constructor(
    private readonly root: string,
    source: Source<Statement[]>,
  ) {
    this.folder = join(root, source.folder)
    this.variables = new Variables(relative(this.folder, root) || '.')
    this.read(source)
  }

  private read({ path, document }: Source<Statement[]>): void {
    this.files.push(path)
    this.variables.assign('MAKEFILE_LIST', '+=', relative(this.folder, join(this.root, path)))
    let heading: string | undefined
    for (const statement of document) {
      if (statement.kind === 'heading') heading = statement.text || undefined
      else if (statement.kind === 'directive') this.directives.push(statement.text)
      else if (statement.kind === 'rule') this.addRule(statement, heading)
      else if (statement.kind === 'include') this.include(statement, path)
      else {
        const { name, operator, value } = statement
        this.variables.assign(name, operator, value)
        if (!this.values.get(name)?.push(value)) this.values.set(name, [value])
      }
    }
  }

  private addRule(rule: Rule, heading: string | undefined): void {
    const namesIn = (text: string): string[] =>
      wordsIn(this.variables.expand(text))
        .filter((word) => !word.includes(UNKNOWN) && word !== '|')
        .map((word) => word.replace(/\\([:#])/g, '$1'))
    const prerequisites = namesIn(rule.prerequisites)
    if (rule.targets === '.PHONY') {
      for (const target of prerequisites.map((name) => this.target(name))) {
        target.isPhony = true
        target.help ??= rule.help
      }
      return
    }
    if (rule.prerequisites.includes('%') && /%[^)]*:/.test(rule.prerequisites)) return
    for (const target of namesIn(rule.targets).map((name) => this.target(name))) {
      target.hasRule ||= !rule.isSetting
      target.isSpelled ||= rule.targets.includes(target.name.replaceAll(':', '\\:'))
      target.help = rule.help ?? target.help
      if (rule.recipe.length > 0 && !rule.isSetting) target.above = rule.above ?? target.above
      target.above ??= rule.above
      target.heading = rule.group ?? target.heading ?? heading
      target.prerequisites = target.prerequisites.concat(prerequisites)
      target.recipe = target.recipe.concat(rule.recipe)
    }
  }

  private target(name: string): Target {
    const unseen = { hasRule: false, isPhony: false, isSpelled: false }
    const target = this.targets.get(name) ?? { name, ...unseen, prerequisites: [], recipe: [] }
    this.targets.set(name, target)
    return target
  }

  private include(
    { paths, isOptional, line }: Statement & { kind: 'include' },
    from: string,
  ): void {
    const leave = (problem: string): void => {
      const reason = `Line ${line} of ${from} includes a file that ${problem}`
      if (!isOptional) this.unread.set(`include ${paths}`, reason)
    }
    for (const word of wordsIn(this.variables.expand(paths))) {
      if (NO_TASKS.test(word)) continue
      if (word.includes(UNKNOWN)) {
        leave('only make can find. Spell out its path, and import again.')
        continue
      }
      const found = isDynamicPattern(word) ? globSync(word, { cwd: this.folder }).sort() : [word]
      for (const file of found.map((each) => resolve(this.folder, each))) {
        if (!isFile(file)) leave('is missing. Create it, and import again.')
        else if (!isInRepository(this.root, file)) leave('is outside the repository. Move it in.')
        else if (!this.files.includes(posix.relative(this.root, file))) {
          const source = readSource(this.root, file, readMakefile)
          if (!this.files.includes(source.path)) this.read(source)
        }
      }
    }
  }
}
