import type { Action } from '../../catalog/action.js'
import { LAUNCHER } from '../../catalog/paths.js'
import { toolsetActions } from '../../catalog/toolsets.js'
import { NOTICE, SIGNATURE, type Emitter } from '../generated-file.js'
import { code, table, text, unformatted } from '../markdown.js'
import { describeApproval } from '../policy-facts.js'
import { yamlString } from '../yaml.js'

export const SKILLS_FOLDER = '.agents/skills'

const HOW_TO_CALL = [
  `In DeepSeek Harness each name starts with ${code('ops_')}. Where these tools are not connected,`,
  `run ${code(`${LAUNCHER} call <tool> '<inputs as JSON>'`)} from the repository root.`,
  `Each returns a Result: read ${code('ok')}, then ${code('data')} or ${code('error.message')}.`,
  `Call again after a failure only if ${code('error.retryable')} is true, or you have changed something.`,
  'You cannot approve a run yourself: pass the command in the refusal on to the person.',
].join('\n')

export const emitSkills: Emitter = (catalog) =>
  Object.entries(catalog.config.toolsets ?? {}).map(([name, { description, instructions }]) => {
    const head = ['---', `name: ops-${name}`, `description: ${yamlString(description)}`, '---']
    const body = [
      `# ${name}`,
      text(description),
      // Instructions are written as Markdown for the model, so they are not escaped.
      ...(instructions
        ? ['## How to go about it', instructions.replaceAll('\r\n', '\n').trim()]
        : []),
      '## Tools',
      table(
        ['Tool', 'Description', 'Inputs', 'Effect', 'Approval'],
        toolsetActions(catalog, name).map(toRow),
      ),
      HOW_TO_CALL,
    ]
    const blocks = [head.join('\n'), `<!-- ${NOTICE} -->`, ...unformatted(body)]
    return {
      path: `${SKILLS_FOLDER}/ops-${name}/SKILL.md`,
      content: `${blocks.join('\n\n')}\n`,
      signature: SIGNATURE,
    }
  })

function toRow(action: Action): string[] {
  const inputs = action.args.map(({ name, type, options, list, required }) =>
    code(`${name}${required ? '' : '?'}: ${options?.join('|') ?? type}${list ? '[]' : ''}`),
  )
  return [
    code(action.toolName),
    text(action.description),
    inputs.join(', '),
    action.effect,
    text(describeApproval(action) ?? 'no'),
  ]
}
