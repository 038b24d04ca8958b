import { dirname, relative, resolve } from 'node:path'
import js from '@eslint/js'
import { defineConfig } from 'eslint/config'
import tseslint from 'typescript-eslint'

// A folder of tools/ imports only from those before it.
const LAYERS = [
  'base',
  'define',
  'process',
  'github',
  'catalog',
  'state',
  'policy',
  'generate',
  'run',
  'review',
  'adopt',
  'api',
  'surfaces',
]

const importDirection = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const layerOf = (path) => LAYERS.indexOf(relative(context.cwd, path).split('/')[1])
    const own = layerOf(context.filename)
    const check = ({ source, importKind }) => {
      if (own === -1 || typeof source?.value !== 'string') return
      if (!source.value.startsWith('.')) {
        const message = 'define/ has no I/O and no dependencies.'
        if (LAYERS[own] === 'define' && importKind !== 'type')
          context.report({ node: source, message })
        return
      }
      const other = layerOf(resolve(dirname(context.filename), source.value))
      if (other !== -1 && other <= own) return
      const message = `${LAYERS[own]}/ may import only from ${LAYERS.slice(0, own + 1).join(', ')}.`
      context.report({ node: source, message })
    }
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
    }
  },
}

export default defineConfig(
  {
    ignores: [
      'dist/',
      'harness/client.js',
      '.peers/',
      '.ops/generated/',
      '.ops/.state/',
      'test/dsh/.node/',
      'test/.programs/',
    ],
  },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    files: ['tools/**/*.{ts,tsx}', 'scripts/**/*.ts', '.ops/**/*.ts', 'templates/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  {
    files: ['bin/*.js'],
    languageOptions: {
      sourceType: 'commonjs',
    },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  {
    files: ['tools/**/*.{ts,tsx}'],
    plugins: { ops: { rules: { 'import-direction': importDirection } } },
    rules: {
      'ops/import-direction': 'error',
      curly: ['error', 'multi-line'],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
)
