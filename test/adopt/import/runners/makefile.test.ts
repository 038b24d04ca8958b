import { expect } from 'vitest'
import { typeErrors } from '../../../support/type-check.js'
import { asOnWindows, runnerProject, testWithRunner } from './support.js'

const test = testWithRunner('make')

const FILES = {
  Makefile: `RAN := $(shell touch ran)
HERE := $(dir $(lastword $(MAKEFILE_LIST)))
SERVICES = api web
AUTH = Bearer $(DEPLOY_TOKEN)
URL = http://localhost:80
include $(HERE)mk/*.mk
-include .env missing.mk
export PATH := /opt/bin:$(PATH)

.PHONY: lint ## Check the style
lint:
\t@echo lint: ok

##@ Building
build: app ## Compile it
\t@echo built

# Not this line
# Print what comes in
.PHONY: echo
echo: MODE = quiet
echo: ; @cat

## deploy: Ship it
deploy: \\
  login
login:
\t@echo "$(AUTH)"
fail::
\t@exit 3
db\\:migrate:
\t@echo migrated
.PHONY: $(addprefix up-,$(SERVICES))
$(addprefix up-,$(SERVICES)):
\t@echo $@

ifdef CI
report:
\t@echo report
endif
define TEMPLATE
inside:
endef

app: main.c
\t@touch $@
main.c:
\t@touch main.c
node_modules: package.json
\tnpm ci
%.o: %.c
\tcc -c $<
_helper:
bin/tool:
\tinstall tool bin/
again:
\t.ops/ops run again
`,
  'mk/docs.mk': 'docs: ## Write the docs\n\t@echo docs\n',
  '.env': 'TOKEN=1\n',
}

test('each target that is a task becomes an action, and nothing of the file runs', async () => {
  const project = runnerProject('make', FILES)
  const { names, reasons } = await project.import()
  expect(names.join(' ')).toBe(
    'build db:migrate deploy docs echo fail lint login report up-api up-web',
  )
  expect(reasons).toEqual({
    'bin/tool': expect.stringContaining('add it to .PHONY'),
    again: expect.stringContaining('loop'),
  })
  expect(project.exists('ran')).toBe(false)
  expect(
    ['lint', 'build', 'echo', 'deploy', 'docs'].map((id) => project.action(id).description),
  ).toEqual(['Check the style', 'Compile it', 'Print what comes in', 'Ship it', 'Write the docs'])
  expect(project.action('deploy')).toMatchObject({
    category: 'Building',
    requires: ['make'],
    sources: ['Makefile', 'mk/docs.mk'],
    secrets: ['DEPLOY_TOKEN?'],
    agentTool: false,
  })
  expect(project.action('build').secrets).toEqual([])
  expect(typeErrors(project)).toEqual({})

  const database = (await project.tool(['-npq', 'CI=1', 'lint'])).stdout
  for (const name of names) expect(database).toContain(`\n${name}:`)
  await project.agree(['db:migrate'], ['db:migrate'], 'migrated\n')
  await project.agree(['echo'], ['echo'], 'piped\n', 'piped\n')
  await project.agree(['fail'], ['fail'], '')
})

test('tasks outside .PHONY are told from files, and computed names are worked out', async () => {
  const project = runnerProject('make', {
    'go.sum': '',
    'mk/more.mk': '#: Found by git\nmore:\n\t@$(MAKE) -s login\nlogin:\n\t@echo $$API_TOKEN\n',
    Makefile: `include $(shell git rev-parse --show-toplevel)/mk/more.mk
$(foreach each,a_b c,up-$(subst _,-,$(each))): ##@Services Start one
\t@echo $@
.PHONY: fmt vet ## Tidy the code
fmt vet:
# --- Configure it ---
build:
\tmkdir -p build && cd build && cmake ..
app: ## Link it
\tcc -o app main.c
test.unit lint-py3.11 docker/push:
go.sum cover.out:
\tgo test -coverprofile=cover.out
out:
\tmkdir out
`,
  })
  const { names, reasons } = await project.import()
  expect(names.join(' ')).toBe(
    'build docker/push fmt lint-py3.11 login more test.unit up-a-b up-c vet',
  )
  expect(reasons).toEqual({ app: expect.stringContaining('add it to .PHONY') })
  expect(['more', 'up-c', 'vet', 'build'].map((id) => project.action(id))).toMatchObject([
    { description: 'Found by git', secrets: ['API_TOKEN?'] },
    { description: 'Start one', category: 'Services' },
    { description: 'Tidy the code' },
    { description: 'Configure it' },
  ])
  project.git('init', '-q')
  await project.agree(['up-a-b'], ['up-a-b'], 'up-a-b\n')
})

test('a Makefile saved on Windows gives the same scripts', async () => {
  const [clean, saved] = [runnerProject('make', FILES), runnerProject('make', asOnWindows(FILES))]
  const report = await clean.import()
  expect(await saved.import()).toEqual(report)
  for (const { file } of report.imported) expect(saved.read(file)).toBe(clean.read(file))
})

test('the file that make would read is found, and another is named to make', async () => {
  const project = runnerProject('make', {
    GNUmakefile: '.RECIPEPREFIX = >\nfirst:\n> @echo a: b\ninclude $(shell uname).mk\n',
    Makefile: 'second:\n\t@echo 2\n',
    'web/rules.mk': 'first:\n\t@basename "$$PWD"\n',
  })
  const { names, reasons } = await project.import()
  expect(names).toEqual(['first'])
  expect(Object.values(reasons)).toEqual([
    expect.stringMatching(/Line 4 of GNUmakefile .* Spell out/),
  ])
  await project.import('Makefile', 'web/rules.mk')
  await project.agree(['second'], ['-f', 'Makefile', 'second'], '2\n')
  await project.agree(['web-first'], ['-sC', 'web', '-f', 'rules.mk', 'first'], 'web\n')
})

test('line ends that would hide every target are refused', async () => {
  await runnerProject('make', { Makefile: '# Tasks\ra:\r' }).refuses(['import'], /CR alone/)
})

test.for([
  ['a:\n    echo one\n', /Makefile is not valid at line 2: .* tab/],
  ['a:\n    go build -o=app\n', /line 2: .* tab/],
  ['\techo early\na:\n', /line 1: a command has no target/],
  ['a:\nifdef X\n', /line 2: .* Add "endif"/],
  ['define X\na:\n', /line 1: .* Add "endef"/],
])('refuses %j as make does, with its line', async ([Makefile, message]) => {
  const project = runnerProject('make', { Makefile: String(Makefile) })
  await project.refuses(['import'], message as RegExp)
  expect(project.exists('.ops')).toBe(false)
  expect((await project.tool(['-n'])).code).toBe(2)
})
