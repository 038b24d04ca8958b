import { chmodSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { findProgram, testWith } from '../../support/programs.js'
import { createProject, repository, start } from '../../support/project.js'
import { imported } from './support.js'

const lefthook = findProgram('lefthook')
const preCommit = findProgram('pre-commit')
const withLefthook = testWith(lefthook, 'Install lefthook.')
const withPreCommit = testWith(preCommit, 'Install pre-commit.')
const lintStaged = [
  process.execPath,
  join(repository, 'node_modules/lint-staged/bin/lint-staged.js'),
]

/** Notes its label, its folder and its files from the top. The label `fix` changes them, and `fail` fails. */
const NOTE = `#!/bin/bash
top=$(git rev-parse --show-toplevel) label=$1
shift
line="$label in .\${PWD#"$top"}:"
for file; do
  [ "$label" != fix ] || echo fixed >> "$file"
  file=\${file#./}
  [[ $file == /* ]] || file=$PWD/$file
  line+=" <\${file#"$top"/}>"
done
echo "$line" >> "$top/.git/noted"
[ "$label" != fail ]
`

const STAGED = [
  ...['a.js', 'a.test.js', 'B.JS', '.hidden.js', 'style.css', 'README.md', 'Dockerfile'],
  ...['src/b.js', 'src/deep/c.ts', 'src/deep/test_d.py', 'src/test_x/e.py', 'vendor/v.js'],
  ...[
    'api/main.py',
    'api/pkg/util.py',
    'docs/guide.md',
    "odd $(name) 'q'.js",
    'app/(shop)/[id].js',
  ],
]

function stagedProject(config) {
  const project = createProject({ 'bin/note': NOTE, 'tracked.js': '', ...config })
  chmodSync(project.path('bin/note'), 0o755)
  project.git('init', '-qb', 'main')
  project.git('add', '.')
  project.git('commit', '-qm', 'start')
  project.write(Object.fromEntries(STAGED.map((file) => [file, 'text\n'])))
  project.git('add', '.')
  const env = { PATH: `${project.path('bin')}:${process.env.PATH}` }
  const seen = (code) => ({
    passes: code === 0,
    noted: project.exists('.git/noted') ? project.read('.git/noted').trim().split('\n') : [],
    index: project.git('ls-files', '-s'),
  })
  return { ...project, env, seen }
}

/** What the tool does with a commit, and what the imported workflow does with the same one. */
async function compare(config, [program, ...args], hook = ['pre-commit']) {
  const [theirs, ours] = [stagedProject(config), stagedProject(config)]
  const tool = start(program, args, { cwd: theirs.root, env: theirs.env }).done
  const { stdout, stderr } = await ours.ops(['import', '--json'])
  expect({ stderr, skipped: JSON.parse(stdout).skipped }).toEqual({ stderr: '', skipped: [] })
  const run = await ours.ops(['hooks', 'run', ...hook], { env: ours.env })
  return { theirs: theirs.seen((await tool).code), ours: ours.seen(run.code) }
}

const inAnyOrder = (seen) => ({ ...seen, noted: seen.noted.toSorted() })

describe("lint-staged's config", () => {
  test('gives each command the files that lint-staged gives it', async () => {
    const globs = ['*.js', '*', './*.js', 'src/*.js', '**/*.{ts,py}', '!(*test).js', '!*.js']
    globs.push('README.md', 'docs/**', '*.@(css|md)', '*.none', 'app/**/*.js')
    const config = Object.fromEntries(globs.map((glob, index) => [glob, `note glob-${index}`]))
    const { theirs, ours } = await compare({ '.lintstagedrc': JSON.stringify(config) }, lintStaged)
    expect(theirs.noted).toHaveLength(globs.length - 1)
    expect(inAnyOrder(ours)).toEqual(inAnyOrder(theirs))
  })

  test('runs a list in order, with no shell, and stages its fixes', async () => {
    const config = { '*.md': ['note fix', 'note "two $words;" *', 'note last'] }
    const manifest = { 'package.json': JSON.stringify({ 'lint-staged': config }) }
    const { theirs, ours } = await compare(manifest, lintStaged)
    expect(theirs.noted).toHaveLength(3)
    expect(ours).toEqual(theirs)
  })

  test('stops a list at a failure, and undoes the fixes', async () => {
    const config = { '.lintstagedrc.yml': "'*.md':\n  - note fix\n  - note fail\n  - note last\n" }
    const { theirs, ours } = await compare(config, lintStaged)
    expect(theirs).toMatchObject({ passes: false, noted: { length: 2 } })
    expect(ours).toEqual(theirs)
  })

  test('gives a file to the nearest config, which may be a module', async () => {
    const { theirs, ours } = await compare(
      {
        '.lintstagedrc.json': '{ "*.{js,py}": "note top" }',
        'src/lint-staged.config.mjs': [
          "const tool = 'note'",
          "const config = { '*.js': `${tool} src`, 'deep/*': (files) => [`note in ${files.join(' ')}`],",
          "  '*.py': () => 'note none' }",
          'export default config',
        ].join('\n'),
      },
      lintStaged,
    )
    expect(theirs.noted).toContain('none in ./src:')
    expect(inAnyOrder(ours)).toEqual(inAnyOrder(theirs))
  })

  test('understands functions that quote the files, or give a command for each', async () => {
    const module = `import path from 'node:path'
      export default {
        '*.md': (files) => 'note joined ' + files.map((file) => '"' + file + '"').join(' '),
        '*.py': (files) => files.map((file) => \`note each '\${file}'\`),
        '*.ts': (files) => {
          const list = files.map((file) => path.relative(process.cwd(), file)).join(' ')
          return [\`note relative \${list}\`, 'note none']
        },
      }`
    const { theirs, ours } = await compare({ '.lintstagedrc.mjs': module }, lintStaged)
    expect(theirs.noted).toHaveLength(7)
    expect(inAnyOrder(ours)).toEqual(inAnyOrder(theirs))
  })

  test('runs nothing of a module, and names what only code could give', async () => {
    const project = await imported({
      '.lintstagedrc.cjs': `require('fs').writeFileSync('ran', '')
        module.exports = { '*.js': ['eslint --fix', 'git add'], '*.ts': (files) => files.map(lint) }`,
    })
    expect(project.exists('ran')).toBe(false)
    expect(project.report.imported).toMatchObject([{ name: '*.js', id: 'lint-staged' }])
    expect(project.reasons).toEqual({ '*.ts': expect.stringContaining('Add a step with "run"') })
    expect(Object.keys(project.action('lint-staged').steps)).toEqual(['eslint'])
  })
})

describe("lefthook's config", () => {
  const run = [lefthook, 'run', '--no-auto-install', 'pre-commit']

  withLefthook('gives each job the files that lefthook gives it', async () => {
    const filters = [
      ...[
        '*.js',
        '**/*.js',
        'src/*',
        '*.{ts,py}',
        'src/**/*.py',
        '*test_*.py',
        'dockerfile',
        '*.none',
      ],
      ...['{src,api}/*.py', '{*.css,docs/*}', '?.js', 'app/(shop)/*', ['api/*', '*.css']],
    ].map((glob) => ({ glob }))
    filters.push(
      { glob: '*.js', exclude: ['vendor/*', '*.test.js'] },
      { glob: '*.py', root: 'api/' },
      { glob: 'src/deep/*', root: 'src/' },
      { root: 'docs/' },
      {},
    )
    const jobs = filters.map((filter, index) => ({
      ...filter,
      run: `note job-${index} {staged_files}`,
    }))
    const config = { 'lefthook.json': JSON.stringify({ 'pre-commit': { jobs } }) }
    const { theirs, ours } = await compare(config, run)
    expect(theirs.noted).toHaveLength(filters.length - 1)
    expect(ours).toEqual(theirs)
  })

  withLefthook(
    'keeps the order, the fixes, the conditions and the other lists of files',
    async () => {
      const config = {
        'lefthook.yml': `
extends: [more.yml]
templates: { tool: note }
pre-commit:
  jobs:
    - glob: '*.md'
      env: { LABEL: 'from-$HOME' }
      group:
        piped: true
        jobs:
          - { run: 'note fix {staged_files}', stage_fixed: true }
          - run: note "$LABEL"
  commands:
    b: { run: '{tool} quoted "{staged_files}"', glob: '*.js', exclude: ['odd*'] }
    a: { run: "sh -c 'note inner {staged_files}'", glob: '*.css' }
    10-late: { run: 'note all {all_files}', glob: '*.{js,css}', exclude: ['src/*'] }
    9-early: { run: 'note listed {files}', files: 'git ls-files src', glob: '*.py' }
    z: { run: 'false; note first', priority: 1 }
    on-main: { run: note main, only: [{ ref: 'ma*' }], skip: [merge, rebase] }
    not-on-main: { run: note other, skip: [{ ref: main }] }
    unless: { run: note unless, skip: [{ run: test -f a.js }] }
    no-match: { run: note none, glob: '*.go' }
  scripts:
    check.sh: { runner: bash }
`,
        'more.yml': 'pre-commit:\n  commands:\n    c: { run: note extended }\n',
        '.lefthook/pre-commit/check.sh': 'note script\n',
      }
      const { theirs, ours } = await compare(config, run)
      expect(theirs).toMatchObject({ passes: true, noted: { length: 10 } })
      expect(ours.noted).toEqual(theirs.noted)
      expect(ours.index.replace(/.*check.sh\n/, '')).toEqual(
        theirs.index.replace(/.*check.sh\n/, ''),
      )
    },
  )

  withLefthook.for([false, true])(
    'goes on after a failure unless piped is true: %s',
    async (piped) => {
      const toml = `[pre-commit]\npiped = ${piped}\njobs = [{ run = "note fail" }, { run = "note next" }]\n`
      const { theirs, ours } = await compare({ '.lefthook.toml': toml }, run)
      expect(theirs).toMatchObject({ passes: false, noted: { length: piped ? 1 : 2 } })
      expect(ours).toEqual(theirs)
    },
  )

  withLefthook("gives a job git's arguments, and the files of a push", async () => {
    const config = {
      'lefthook.yml': `
commit-msg:
  commands:
    message: { run: 'note message {1}' }
pre-push:
  commands:
    pushed: { run: 'note pushed {push_files}', glob: '*.js' }
    none: { run: note none, glob: '*.go' }
`,
    }
    for (const hook of [['commit-msg', 'README.md'], ['pre-push']]) {
      const { theirs, ours } = await compare(config, [...run.slice(0, -1), ...hook], hook)
      expect(theirs.noted).toHaveLength(1)
      expect(ours).toEqual(theirs)
    }
  })

  test('lists each job once, and says what to do about those that it leaves', async () => {
    const project = await imported({
      'lefthook.yml': `
pre-commit:
  commands:
    lint: { run: eslint . }
    off: { run: slow, skip: true }
    typed: { run: 'x {staged_files}', file_types: [text] }
    staged: { run: npx lint-staged }
check:
  setup: [{ run: ops run prepare }]
  jobs: [{ run: make check }]
`,
    })
    expect(project.report.imported).toMatchObject([
      { name: 'lint', id: 'lefthook-pre-commit' },
      { name: 'make check', id: 'lefthook-check' },
    ])
    expect(Object.keys(project.reasons)).toEqual(['off', 'staged', 'typed', 'ops run prepare'])
    expect(project.action('lefthook-check').on).toBeUndefined()
  })
})

describe("pre-commit's config", () => {
  const local = (id, more = '') =>
    `    - { id: ${id}, name: ${id}, entry: note ${id}, language: system, require_serial: true${more} }\n`
  const config = {
    '.pre-commit-config.yaml': `repos:\n- repo: local\n  hooks:\n${[
      local('python', ', types: [python], stages: [pre-commit]'),
      local('message', ', stages: [commit-msg]'),
    ].join('')}`,
  }

  withPreCommit.for([
    [['pre-commit'], []],
    [
      ['commit-msg', 'README.md'],
      ['--hook-stage=commit-msg', '--commit-msg-filename=README.md'],
    ],
  ])('becomes a step that calls it: %s', async ([hook, flags], { onTestFinished }) => {
    const { PATH } = process.env
    process.env.PATH = `${PATH}:${dirname(preCommit)}`
    onTestFinished(() => void (process.env.PATH = PATH))
    const { theirs, ours } = await compare(config, [preCommit, 'run', ...flags], hook)
    expect(theirs.noted).toHaveLength(1)
    expect(ours).toEqual(theirs)
  })
})
