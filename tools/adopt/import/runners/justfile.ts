import { join, posix, relative } from 'node:path'
import { isRecord } from '../../../base/json.js'
import { textOf, type Entry, type Source } from '../entry.js'
import { isInRepository } from '../source-file.js'
import { firstOf } from '../spellings.js'
import { dumpJustfile, filesOf, type Module, type Recipe } from './just/dump.js'
import { parametersOf } from './just/parameters.js'
import { requireInside, taskEntries, type Task } from './task.js'

export const findJustfile = firstOf(/^\.?justfile$/i)

interface JustTask extends Task {
  recipe: Recipe
  module: Module
}

const SYSTEMS = ['linux', 'macos', 'unix']

export function justEntries(source: Source, root: string): Entry[] {
  requireInside(source)
  const fileName = posix.basename(source.path)
  const folder = join(root, source.folder)
  const just = findJustfile(folder).includes(fileName) ? ['just'] : ['just', '--justfile', fileName]
  const top = dumpJustfile(root, source.path)
  const modules = modulesOf(top, [])
  const isOurs = ({ source: file }: Module): boolean => !file || isInRepository(root, file)

  const tasks = modules.flatMap(([module, path]) =>
    Object.values(module.recipes).map((recipe) => ({
      ...taskOf(recipe, module, path),
      skipped: isOurs(module) ? undefined : 'Its module is outside the repository. Move it in.',
    })),
  )
  linkAcrossModules(tasks)
  const files = modules.flatMap(([module]) =>
    isOurs(module) ? filesOf(root, module.source ?? source.path) : [],
  )
  const evaluateIn = (module: Module): string[] =>
    module === top || !module.source
      ? [...just, '--evaluate']
      : ['just', '--justfile', relative(folder, module.source), '--evaluate']
  return taskEntries<JustTask>(
    source,
    {
      program: 'just',
      category: 'Just recipes',
      files,
      // just works out every variable, whichever recipe runs.
      sharedText: modules.map(([module]) => asShellText(module.assignments)).join('\n'),
      parametersOf: ({ recipe, module }) => parametersOf(recipe, module, evaluateIn(module)),
      callOf: ({ name, recipe }, isApproved) => ({
        words: [...just, ...(isApproved ? ['--yes'] : []), name],
        beforeWords: recipe.parameters.some(({ long, short }) => long ?? short) ? '--' : undefined,
      }),
    },
    tasks,
  )
}

function modulesOf(module: Module, path: string[]): [Module, string[]][] {
  const inner = Object.entries(module.modules ?? {})
  return [[module, path], ...inner.flatMap(([name, each]) => modulesOf(each, [...path, name]))]
}

function taskOf(recipe: Recipe, module: Module, path: string[]): JustTask {
  const inModule = (name: string): string => [...path, name].join('::')
  const name = inModule(recipe.name)
  const attribute = (key: string): unknown[] =>
    recipe.attributes.flatMap((each) =>
      isRecord(each) ? (key in each ? [each[key]] : []) : each === key ? [null] : [],
    )
  const aliases = Object.values(module.aliases).filter(
    (alias) =>
      alias.target === recipe.name &&
      !alias.name.startsWith('_') &&
      !alias.attributes?.includes('private'),
  )
  const commands = recipe.body.map((line) =>
    line.map((part) => (typeof part === 'string' ? part : asProgram(part))).join(' '),
  )
  const isForOneSystem =
    SYSTEMS.some((system) => attribute(system).length > 0) && attribute('unix').length === 0
  return {
    name,
    recipe,
    module,
    isPrivate: recipe.private,
    description: textOf(attribute('doc')[0]) ?? textOf(recipe.doc),
    group: textOf(attribute('group')[0]) ?? module.groups?.[0] ?? path[0],
    aliases: aliases.map((alias) => [...path, alias.name].join(':')),
    prompts: attribute('confirm').map((prompt) => textOf(prompt) ?? `Run recipe ${name}?`),
    text: [...commands, asShellText([recipe.body, recipe.parameters])].join('\n'),
    uses: recipe.dependencies.map((each) => inModule(each.recipe)),
    notes: [
      ...attribute('no-cd').map(() => "It runs in the justfile's folder, wherever ops is typed."),
      ...(isForOneSystem ? ['just offers it only on some systems.'] : []),
    ],
  }
}

/** The dump may name a dependency without its module, so each recipe so named below counts. */
function linkAcrossModules(tasks: JustTask[]): void {
  const inModules = tasks.filter(({ name }) => name.includes('::'))
  for (const task of tasks) {
    const scope = task.name.slice(0, -task.recipe.name.length)
    const names = task.recipe.dependencies.map(({ recipe }) => recipe)
    const elsewhere = names.filter(
      (name) => name === task.recipe.name || !Object.hasOwn(task.module.recipes, name),
    )
    const below = inModules.filter(
      ({ name, recipe }) => elsewhere.includes(recipe.name) && name.startsWith(scope),
    )
    task.uses.push(...below.map(({ name }) => name))
  }
}

/** A recipe calls another by `{{ just_executable() }}`, or by a variable that holds that. */
function asProgram(expression: unknown): string {
  return /"just(_executable)?"/.test(JSON.stringify(expression)) ? 'just' : ''
}

/** The variables that expressions read, by `env('NAME')` or in backticks. */
function asShellText(expressions: unknown): string {
  const text = JSON.stringify(expressions).replace(/"call","env\w*","/g, '$')
  return text.match(/\$\{?\w+/g)?.join(' ') ?? ''
}
