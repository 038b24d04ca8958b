import { posix } from 'node:path'
import { gitHooksOf, type Action, type Arg } from '../../catalog/action.js'
import { describeGitHubTriggers } from '../../catalog/github-triggers.js'
import { Graph } from '../../catalog/graph.js'
import { flagName } from '../../catalog/names.js'
import { LAUNCHER, OPS_FOLDER } from '../../catalog/paths.js'
import { describeRequirement, groupRequirements } from '../../catalog/requirements.js'
import { describeCallers } from '../../policy/gate.js'
import { groupByCategory } from '../categories.js'
import { environmentSections } from '../environment-facts.js'
import { exampleCommand } from '../example-command.js'
import { examplesOf } from '../examples.js'
import { NOTICE, SIGNATURE, type Emitter } from '../generated-file.js'
import { anchorFor, contents, linkTo, startHere, usersById, whatToInstall } from '../guide.js'
import { describeLimits } from '../input-limits.js'
import { code, fence, link, table, text, unformatted } from '../markdown.js'
import { mermaidGraph } from '../mermaid.js'
import { notesAsMarkdown } from '../notes.js'
import { allowedCallers, describeApproval, describeSandbox } from '../policy-facts.js'
import { runFacts } from '../run-facts.js'

const INTRODUCTION = [
  'Each operation of this repository is a script in this folder.',
  'Run the commands below from the repository root.',
  `After you add or change a script, run ${code(`${LAUNCHER} gen`)} and commit what it writes.`,
].join('\n')

const INPUTS_HEADER = ['Input', 'Type', 'Default', 'Description']

export const emitOpsReadme: Emitter = (catalog) => {
  const graph = new Graph(catalog.actions)
  const users = usersById(catalog, graph)
  const categories = groupByCategory(catalog.actions)
  const body = [
    '# Operations',
    INTRODUCTION,
    ...startHere(catalog, graph),
    ...whatToInstall(catalog, graph),
    ...environmentSections(catalog),
    ...contents(categories),
    ...categories.flatMap(({ name, actions }) => [
      `## ${text(name)}`,
      ...actions.flatMap((action) => describeAction(action, graph, users.get(action.id))),
    ]),
  ]
  const content = `${[`<!-- ${NOTICE} -->`, ...unformatted(body)].join('\n\n')}\n`
  return [{ path: `${OPS_FOLDER}/README.md`, content, signature: SIGNATURE }]
}

function describeAction(action: Action, graph: Graph, users: Iterable<string> = []): string[] {
  const examples = examplesOf(action).flatMap(({ description, command }) => [
    `Example: ${text(description)}`,
    fence(command, 'sh'),
  ])
  return [
    anchorFor(action),
    `### ${text(action.name)}`,
    text(action.description),
    fence(exampleCommand(action), 'sh'),
    ...(action.args.length > 0 ? [table(INPUTS_HEADER, action.args.map(inputRow))] : []),
    ...examples,
    ...(action.steps ? [fence(mermaidGraph(action.steps), 'mermaid')] : []),
    [...relations(action, graph, [...users]), ...facts(action)]
      .map((fact) => `- ${fact}`)
      .join('\n'),
    // Last, and below a line of ours, so that a list in the notes joins no other.
    ...(action.notes ? ['**Notes**', notesAsMarkdown(action.notes)] : []),
  ]
}

function relations(action: Action, graph: Graph, users: string[]): string[] {
  const links = (ids: readonly string[] = []): string[] =>
    ids.map((id) => {
      const target = graph.find(id)
      return target ? linkTo(target) : code(id)
    })
  const lists = {
    Aliases: (action.aliases ?? []).map(code),
    Requires: groupRequirements(graph.reach(action)).map(([each]) =>
      code(describeRequirement(each)),
    ),
    'Runs first': links(action.needs),
    'May run': links(action.calls),
    'Used by': users,
  }
  return Object.entries(lists).flatMap(([name, items]) =>
    items.length > 0 ? `${name}: ${items.join(', ')}` : [],
  )
}

function facts(action: Action): string[] {
  const callers = allowedCallers(action)
  const tool = callers.includes('agent') ? ` (as the tool ${code(action.toolName)})` : ''
  const facts = [`Runs from: ${describeCallers(callers)}${tool}`, `Effect: ${action.effect}`]
  const [approval, sandbox] = [describeApproval(action), describeSandbox(action)]
  if (action.on?.gitHook) facts.push(`Git hook: ${codeList(gitHooksOf(action))}`)
  const onGitHub = describeGitHubTriggers(action).join('; ')
  if (onGitHub) facts.push(`On GitHub: ${text(onGitHub)}`)
  if (action.github?.environment) facts.push(`Environment: ${code(action.github.environment)}`)
  if (approval) facts.push(`Needs approval: ${text(approval)}`)
  if (action.secrets.length > 0) facts.push(`Secrets: ${codeList(action.secrets)}`)
  if (sandbox) facts.push(`Sandbox: ${text(sandbox)}`)
  for (const [name, fact] of runFacts(action)) facts.push(`${name}: ${text(fact)}`)
  if (action.interactive) facts.push('Interactive: it takes over the terminal')
  if (action.stdin) facts.push('Reads stdin, when a person calls it')
  if (action.rawOutput) facts.push('Raw output: a redirected stdout is neither masked nor logged')
  if (action.cwd !== '.') facts.push(`Folder: ${code(action.cwd)}`)
  if (action.timeout) facts.push(`Timeout: ${action.timeout / 1000} s`)
  if (action.when) facts.push(`Only where a file matches: ${codeList(action.when.files)}`)
  const source = action.package
    ? `the package ${code(action.package)}`
    : link(code(action.source), posix.relative(OPS_FOLDER, action.source))
  return [...facts, `Source: ${source}`]
}

function inputRow(arg: Arg): string[] {
  const type = arg.options ? `one of ${codeList(arg.options)}` : arg.type
  const notes = [arg.description, describeLimits(arg).join(' ')]
  if (arg.positional) notes.push('May be given without its flag.')
  if (arg.list) notes.push('Repeat the flag for each item.')
  if (arg.rest) notes.push('Also takes whatever follows "--".')
  return [
    code(`--${flagName(arg.name)}`),
    arg.list ? `${type} (list)` : type,
    describeDefault(arg),
    text(notes.filter(Boolean).join('\n')),
  ]
}

function describeDefault({ required, default: value }: Arg): string {
  if (value === null) return required ? 'required' : ''
  // As JSON, an empty value, a line break and a space at either end can all be seen.
  const isPlain = typeof value === 'string' && /^\S(.*\S)?$/.test(value)
  return code(isPlain ? value : JSON.stringify(value))
}

function codeList(values: readonly string[]): string {
  return values.map(code).join(', ')
}
