import { OPS_FOLDER } from '../../catalog/paths.js'
import { PACKAGE_NAME } from './dependency.js'

/** The text of `.ops/tsconfig.json`, for ops installed in `folder` under `name`. */
export function editorTypes(folder: string, name: string): string {
  const modules = folder === OPS_FOLDER ? './node_modules' : '../node_modules'
  const zxFolders = [`${name}/node_modules/zx`, '.pnpm/node_modules/zx', 'zx']
  const inZx = (file: string): string[] => zxFolders.map((zx) => `${modules}/${zx}/build/${file}`)
  const compilerOptions = {
    target: 'ES2022',
    lib: ['ES2023'],
    // Scripts are ES modules whatever package.json says, and only these settings ignore it.
    module: 'ESNext',
    moduleResolution: 'Bundler',
    allowImportingTsExtensions: true,
    resolveJsonModule: true,
    // Node's types come in with those of ops, even where they are not at the top of node_modules.
    types: [],
    strict: true,
    skipLibCheck: true,
    noEmit: true,
    // Scripts get the zx of ops, which pnpm and a linked checkout do not put at the top either.
    paths: {
      ...(name === PACKAGE_NAME
        ? {}
        : { [PACKAGE_NAME]: [`${modules}/${name}/dist/types/index.d.ts`] }),
      zx: inZx('index.d.ts'),
      'zx/*': inZx('*.d.ts'),
    },
  }
  return `${JSON.stringify({ compilerOptions, include: ['**/*.ts', '**/*.mts'] }, null, 2)}\n`
}
