import js from '@eslint/js'
import { defineConfig } from 'eslint/config'
import tseslint from 'typescript-eslint'
import { importRules } from './scripts/lint/imports.js'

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
      'test/.nodes/',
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
    plugins: { ops: { rules: importRules } },
    rules: {
      'ops/import-direction': 'error',
      'ops/no-import-circle': 'error',
      curly: ['error', 'multi-line'],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
)
