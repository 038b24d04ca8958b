import { posix } from 'node:path'
import { traitsOf } from '../../catalog/input-types.js'
import { flagName, variableName } from '../../catalog/names.js'
import type { InputDefinition } from '../../define/inputs.js'
import { looksSecret } from '../../policy/secrets.js'
import { variableFromLabel, type InputNames } from './names.js'
import type { Template, Value } from './shell-line.js'

/** As the shell, Node, make and mise's templates read one. */
const VARIABLE = /(?:\$[{(]?|\benv\.)([A-Z_][A-Z0-9_]*)\b/g

/** Gives undefined for what is no placeholder, such as the shell's own `${HOME}`. */
export type Resolve = (placeholder: string) => Template | undefined

/** Collects what the placeholders of one entry need its action to declare. */
export class Scope {
  readonly inputs = new Map<string, InputDefinition>()
  readonly env = new Map<string, string>()
  readonly secrets = new Set<string>()
  /** Lines of bash that come before the command. */
  readonly preamble = new Set<string>()
  readonly notes = new Set<string>()

  constructor(
    private readonly names: InputNames,
    /** What `${workspaceFolder}` is, from the root. */
    readonly folder: string,
    /** The variables that the entry sets itself. */
    private readonly ownVariables: readonly string[],
  ) {}

  input(key: string, label: string, definition: InputDefinition): Value {
    const name = this.names.nameFor(key, label)
    if (name !== label) this.notes.add(`The input "${label}" is --${flagName(name)}.`)
    if (!this.inputs.has(name)) this.inputs.set(name, definition)
    return {
      expansion: definition.list ? '@' : variableName(name),
      input: name,
      optional: !definition.required && definition.default === undefined && !definition.list,
      isInteger: traitsOf(definition).json === 'integer',
    }
  }

  /** An input would be written to the audit log, so a password comes from the environment. */
  secret(label: string): Value {
    const name = variableFromLabel(label)
    this.secrets.add(name)
    this.notes.add(`"${label}" is a secret, so it is read from the variable ${name}.`)
    return { expansion: name, setting: `\${env:${name}}` }
  }

  variable(name: string): Value {
    const setting = `\${env:${name}}`
    if (looksSecret(name) && /^[A-Za-z_]\w*$/.test(name)) this.secrets.add(`${name}?`)
    // The placeholder means the outer value, even where the entry sets the same variable.
    const isDirect = /^[A-Za-z_]\w*$/.test(name) && !this.ownVariables.includes(name)
    return { expansion: isDirect ? name : `OUTER_${variableFromLabel(name)}`, setting }
  }

  workspaceFolder(): Value {
    return { expansion: 'WORKSPACE_FOLDER', setting: posix.join('${workspaceFolder}', this.folder) }
  }

  /** Call it for a value that bash will expand. */
  provide({ expansion, setting }: Value): void {
    if (setting && setting !== `\${env:${expansion}}`) this.env.set(expansion, setting)
  }
}

export function parseTemplate(text: string, resolve: Resolve): Template {
  return text
    .split(/\$\{([^{}]+)\}/)
    .flatMap((piece, index) => (index % 2 === 0 ? piece : (resolve(piece) ?? `\${${piece}}`)))
    .filter((part) => part !== '')
}

/** ops withholds a secret-looking variable from a command that does not declare it. */
export function secretsNamedIn(command: string): string[] {
  const names = [...command.matchAll(VARIABLE)]
  return names.flatMap(([, name = '']) => (looksSecret(name) ? `${name}?` : []))
}
