import { ESLint } from 'eslint'
import tseslint from 'typescript-eslint'
import { expect, test } from 'vitest'
import { repository } from './support/project.js'

const eslint = new ESLint({
  cwd: repository,
  overrideConfig: [tseslint.configs.disableTypeChecked],
})

test.each([
  ['tools/catalog/x.ts', "import '../run/invoke.js'", true],
  ['tools/run/deep/x.ts', "void import('../../surfaces/cli/main.js')", true],
  ['tools/run/x.ts', "export * from '../index.js'", true],
  ['tools/define/x.ts', "import 'node:fs'", true],
  ['tools/surfaces/cli/x.ts', "import '../../run/invoke.js'", true],
  ['tools/surfaces/cli/x.ts', "import type {} from '../../policy/gate.js'", true],
  ['tools/surfaces/cli/x.ts', "export type X = import('../../state/lock.js').LockOptions", true],
  ['tools/run/body/x.ts', "import '../wrappers/cache.js'", true],
  ['tools/run/body/x.ts', "import '../run-action.js'", true],
  ['tools/run/unplaced/x.ts', "import '../model/run.js'", true],
  ['tools/run/body/x.ts', "import '../model/run.js'", false],
  ['tools/surfaces/cli/x.ts', "import '../../api/invoke.js'", false],
  ['tools/run/x.ts', "import '../catalog/names.js'", false],
])('the import direction: in %s, %s is refused: %s', async (filePath, code, refused) => {
  const [{ messages }] = await eslint.lintText(code, { filePath })
  expect(messages.some(({ ruleId }) => ruleId === 'ops/import-direction')).toBe(refused)
})

test('refuses a circle of imports, though it is only of types', async () => {
  const code = "import type {} from './invoke.js'"
  const [{ messages }] = await eslint.lintText(code, { filePath: 'tools/run/run-action.ts' })
  expect(messages.find(({ ruleId }) => ruleId === 'ops/no-import-circle').message).toMatch(
    /^This closes a circle: tools\/run\/invoke.ts > .*run-action.ts$/,
  )
})
