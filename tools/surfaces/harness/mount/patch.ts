import { stringify } from 'yaml'
import { PACKAGE_ENTRY, PACKAGE_NAME, type Row } from './plugin-package.js'

// dsh does not boot if a row names a missing package, and a patch may be used with a home that
// lacks ours. This expression disables the row there.
const IS_MISSING =
  "!process.getBuiltinModule('fs')" +
  `.existsSync(dshHomePath('profiles/node_modules/${PACKAGE_NAME}/package.json'))`

/**
 * The patch mounts the tools by path, which needs nothing in the home. `withName` adds a row with
 * the package's name, which the web UI needs for the tab.
 */
export function patchText(row: Row, { withName }: { withName: boolean }): string {
  // This row has an id of its own, since the home patch may hold the row of "ops harness install".
  const byPath = { ...row, id: 'ops-patch', name: PACKAGE_ENTRY }
  const byName = [
    '- insert:',
    '    - id: ops-patch-package',
    `      name: ${PACKAGE_NAME}`,
    `      disabled: !!js ${JSON.stringify(IS_MISSING)}`,
  ]
  return [yamlOf([{ insert: [byPath] }]), ...(withName ? byName : [])].join('\n')
}

/** Each value on one line, and quoted where any version of YAML would read it as no string. */
export function yamlOf(value: unknown): string {
  return stringify(value, { lineWidth: 0, blockQuote: false, version: '1.1' }).trimEnd()
}
