import { join, relative } from 'node:path'
import ts from 'typescript'
import { repository, type Project } from './project.js'

const compilerOptions = {
  strict: true,
  noEmit: true,
  skipLibCheck: true,
  target: 'ES2023',
  lib: ['ES2023'],
  module: 'preserve',
  allowImportingTsExtensions: true,
  types: ['node'],
  typeRoots: [join(repository, 'node_modules/@types')],
  paths: {
    'ops-as-code': [join(repository, 'dist/types/index.d.ts')],
    'ops-as-code/testing': [join(repository, 'dist/types/testing.d.ts')],
    // The types of GitHub's whole API are slow to read. The test of the tarball checks them.
    '@octokit/rest': ['./octokit.d.ts'],
    zx: [join(repository, 'node_modules/zx/build/index.d.ts')],
  },
}

// Parsing the libraries is most of a check, and they are the same in each.
const libraries = new Map<string, ts.SourceFile | undefined>()

/** Type-checks a project against the built declarations. Maps each file to its errors. */
export function typeErrors(project: Project) {
  project.write({ 'octokit.d.ts': 'export class Octokit {}' })
  const config = { compilerOptions, include: ['*.ts', '.ops/**/*.ts'] }
  const parsed = ts.parseJsonConfigFileContent(config, ts.sys, project.root)
  const host = ts.createCompilerHost(parsed.options)
  const parse = host.getSourceFile
  host.jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeErrors
  host.getSourceFile = (path, ...rest) => {
    if (!path.startsWith(join(repository, 'node_modules'))) return parse(path, ...rest)
    if (!libraries.has(path)) libraries.set(path, parse(path, ...rest))
    return libraries.get(path)
  }
  const program = ts.createProgram(parsed.fileNames, parsed.options, host)
  const errors: Record<string, string[]> = {}
  for (const diagnostic of [...parsed.errors, ...ts.getPreEmitDiagnostics(program)]) {
    const file = diagnostic.file ? relative(project.root, diagnostic.file.fileName) : ''
    ;(errors[file] ??= []).push(ts.formatDiagnostic(diagnostic, host))
  }
  return errors
}
