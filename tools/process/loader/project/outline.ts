// What a module imports and exports, found without running it.
import type { ImportDeclaration, Node } from '@babel/types'
import { nameOf, nodesIn, parseModule } from './syntax.js'

/** A name in `export { ... }`. */
export interface ListedExport {
  name: string
  local: string
  /** Where it stands in the text. */
  at: number
  from?: string
}

export class Outline {
  private readonly nodes: Node[]
  private readonly statements: Node[]

  constructor(text: string) {
    const program = parseModule(text)
    this.nodes = nodesIn(program)
    this.statements = program?.body ?? []
  }

  get hasImportsOrExports(): boolean {
    return this.statements.some(({ type }) => /^(Import|Export)/.test(type))
  }

  /** Whether it gives its values through `module.exports`, `exports` or `export =`. */
  get exportsAsCommonJs(): boolean {
    const exportsValue = (node: Node): boolean =>
      node.type.startsWith('Export') && !('exportKind' in node && node.exportKind === 'type')
    if (this.statements.some(exportsValue)) return false
    return (
      this.statements.some(({ type }) => type === 'TSExportAssignment') ||
      this.membersOf('module').includes('exports') ||
      this.membersOf('exports').length > 0
    )
  }

  /** Where the word `import` of each `import name = require()` stands. */
  importsByRequire(): number[] {
    return this.statements.flatMap((node) =>
      node.type === 'TSImportEqualsDeclaration' &&
      node.importKind !== 'type' &&
      !node.isExport &&
      node.moduleReference.type === 'TSExternalModuleReference'
        ? node.start!
        : [],
    )
  }

  /** The names that it takes from a specifier, by name or through a namespace. */
  namesFrom(specifier: string): string[] {
    const imported = this.importsFrom(specifier).flatMap((each) => {
      if (each.type === 'ImportSpecifier') return nameOf(each.imported) ?? []
      return each.type === 'ImportNamespaceSpecifier' ? this.membersOf(each.local.name) : 'default'
    })
    const passedOn = this.listedExports().filter(({ from }) => from === specifier)
    return [...imported, ...passedOn.map(({ local }) => local)]
  }

  /** Whether it reads `.default` of a default import, as code for Node's own rules does. */
  unwrapsDefaultOf(specifier: string): boolean {
    return this.importsFrom(specifier).some(
      (each) =>
        each.type === 'ImportDefaultSpecifier' &&
        this.membersOf(each.local.name).includes('default'),
    )
  }

  /** Those marked with `type` are left out. One that was imported is traced to its source. */
  listedExports(): ListedExport[] {
    return this.statements.flatMap((node) => {
      if (node.type !== 'ExportNamedDeclaration' || node.exportKind === 'type') return []
      return node.specifiers.flatMap((each) => {
        if (each.type !== 'ExportSpecifier' || each.exportKind === 'type') return []
        const listed = { name: nameOf(each.exported)!, local: nameOf(each.local)!, at: each.start! }
        const origin = node.source ? { from: node.source.value } : this.originOf(listed.local)
        return { ...listed, ...origin }
      })
    })
  }

  /** The specifiers of `export * from`. */
  starSources(): string[] {
    return this.statements.flatMap((node) =>
      node.type === 'ExportAllDeclaration' ? node.source.value : [],
    )
  }

  /** What an export of this name is, if the module itself says so. */
  kindOfExport(name: string): 'type' | 'value' | undefined {
    const kinds = this.statements.flatMap((node) => {
      if (node.type !== 'ExportNamedDeclaration') return []
      const isType = node.exportKind === 'type'
      if (namesDeclaredBy(node.declaration).includes(name)) return isType ? 'type' : 'value'
      const listed = node.specifiers.find(({ exported }) => nameOf(exported) === name)
      if (listed?.type !== 'ExportSpecifier') return listed ? 'value' : []
      if (isType || listed.exportKind === 'type') return 'type'
      return node.source ? [] : this.kindsDeclaredAs(listed.local.name)
    })
    return kinds.includes('value') ? 'value' : kinds[0]
  }

  private kindsDeclaredAs(name: string): ('type' | 'value')[] {
    return this.statements
      .map((node) => (node.type === 'ExportNamedDeclaration' ? node.declaration : node))
      .filter((node) => namesDeclaredBy(node).includes(name))
      .map((node) => (/^TS(Interface|TypeAlias)/.test(node!.type) ? 'type' : 'value'))
  }

  private originOf(local: string): { local: string; from: string } | undefined {
    for (const node of this.statements) {
      if (node.type !== 'ImportDeclaration') continue
      const found = node.specifiers.find((each) => each.local.name === local)
      if (found?.type === 'ImportSpecifier') {
        return { local: nameOf(found.imported)!, from: node.source.value }
      }
    }
    return undefined
  }

  private importsFrom(specifier: string): ImportDeclaration['specifiers'] {
    return this.statements.flatMap((node) =>
      node.type === 'ImportDeclaration' && node.source.value === specifier ? node.specifiers : [],
    )
  }

  /** The properties that are read or set on a variable, as `it.name` or `const { name } = it`. */
  private membersOf(variable: string): string[] {
    const isIt = (node?: Node | null): boolean =>
      node?.type === 'Identifier' && node.name === variable
    return this.nodes.flatMap((node) => {
      if ('object' in node && 'property' in node && isIt(node.object)) {
        return nameOf(node.property) ?? []
      }
      if (node.type !== 'VariableDeclarator' || !isIt(node.init)) return []
      const properties = node.id.type === 'ObjectPattern' ? node.id.properties : []
      return properties.flatMap((each) => ('key' in each && nameOf(each.key)) || [])
    })
  }
}

function namesDeclaredBy(node: Node | null | undefined): (string | undefined)[] {
  if (node?.type === 'VariableDeclaration') return node.declarations.map(({ id }) => nameOf(id))
  return node && 'id' in node ? [nameOf(node.id)] : []
}
