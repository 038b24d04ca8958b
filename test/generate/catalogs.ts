import { toAction } from '../../tools/catalog/to-action.js'
import { planChanges } from '../../tools/generate/plan.js'
import { applyChanges } from '../../tools/generate/write.js'

/** A catalog made from a map of id to definition. */
export function catalogOf(definitions = {}, config = {}) {
  const actions = Object.keys(definitions)
    .sort()
    .map((id) =>
      toAction(id, `.ops/${id}.ts`, { description: 'Does a thing.', ...definitions[id] }),
    )
  return { config, actions }
}

/** Does what `ops gen` does, and returns the changes as `kind path`. */
export function generate(project, catalog = everyKind) {
  const changes = planChanges(project.root, catalog)
  applyChanges(project.root, changes)
  return changes.map(({ kind, path }) => `${kind} ${path}`)
}

const input = (type, more = {}) => ({ type, description: `Some ${type}`, ...more })

/** Uses every field and every type of input. */
export const everyKind = catalogOf(
  {
    bare: { agentTool: true, command: 'true' },
    hidden: { panelEntry: false, command: ['echo', 'hi'], outputFormat: 'lines' },
    'every-input': {
      name: '全部输入',
      category: 'Build',
      agentTool: true,
      toolName: 'all_inputs',
      effect: 'read',
      cwd: 'web',
      env: { TOKEN_FILE: '${env:HOME}/token' },
      timeout: 1500,
      when: { files: ['**/*.ts'] },
      inputs: {
        baseRef: input('string', { required: true, pattern: '^v\\d+$', maxLength: 9 }),
        note: input('text', { default: 'a || b\nc', editor: 'selectedText' }),
        count: input('integer', { default: 10, minimum: 0, maximum: 50 }),
        ratio: input('number'),
        dryRun: input('boolean', { default: false }),
        stage: input('choice', { options: ['dev', "it's"] }),
        stages: input('choice', { options: ['dev', 'prod'], list: true, default: ['dev'] }),
        files: input('path', { list: true, rest: true, exists: true }),
      },
    },
    typed: {
      agentTool: true,
      outputFormat: 'json',
      outputSchema: {
        type: 'object',
        properties: {
          subjects: { type: 'array', minItems: 1 },
          next: { type: ['string', 'null'] },
        },
        required: ['subjects'],
      },
    },
  },
  { path: ['bin'] },
)
