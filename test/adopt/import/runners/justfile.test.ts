import { expect } from 'vitest'
import { typeErrors } from '../../../support/type-check.js'
import { HOSTILE } from '../support.js'
import { asOnWindows, runnerProject, testWithRunner } from './support.js'

const test = testWithRunner('just')

const FILES = {
  JUSTFILE: `set quiet
import 'more.just'
mod ui
alias g := greet
ran := \`touch ran\`
repo := "hub"

# Say hello
[group('Talk')]
greet first_word="good day" name="you" *rest:
  echo "{{first_word}}|{{name}}|{{rest}}"

tag image=(repo / "app") when=\`echo now\` size="1" odd=uppercase("x") last="z":
  echo {{image}} {{when}} {{size}} {{odd}} {{last}}

free $exported quoted:
  printf '%s|%s\\n' "$exported" {{quote(quoted)}}

unsafe $exported quoted handed: (_inner handed)
  sh -c "echo $exported" "{{quote(quoted)}}"

_inner value:
  echo {{value}}

[arg("count", long, help="How many")]
[arg("loud", short="l", value="yes")]
[arg("mode", pattern="fast|slow")]
options mode count="1" loud="no":
  echo {{mode}} {{count}} {{loud}}

[script("python3")]
python value:
  print("sh", {{quote(value)}})

nested:
  {{ just_executable() }} release

release: ui::wipe
  echo {{ env("NPM_TOKEN", "released") }}
`,
  'more.just': 'echo:\n  cat; exit 4\n',
  'ui/mod.just': `set quiet
kind := "unit"
[doc("Test the UI")]
test which=kind only="":
  echo {{which}} {{only}} $(basename $PWD)
[private]
[confirm("Wipe it?")]
wipe:
`,
}

test('the recipes that just lists become actions, and nothing of the file runs', async () => {
  const project = runnerProject('just', FILES)
  const { names, skipped } = await project.import()
  expect(project.exists('ran')).toBe(false)
  expect(names).toEqual((await project.tool(['--summary'])).stdout.trim().split(' ').sort())
  expect(skipped).toEqual([])
  expect(project.action('greet')).toMatchObject({
    description: 'Say hello',
    category: 'Talk',
    aliases: ['g'],
    sources: ['JUSTFILE', 'more.just', 'ui/mod.just'],
    args: [{ name: 'firstWord', positional: true }, { default: 'you' }, { list: true }],
  })
  expect(project.action('ui-test')).toMatchObject({ description: 'Test the UI', category: 'ui' })
  expect(project.action('release')).toMatchObject({ confirm: 'Wipe it?', secrets: ['NPM_TOKEN?'] })
  expect(project.action('nested').secrets).toEqual(['NPM_TOKEN?'])
  expect(typeErrors(project)).toEqual({})

  await project.agree(['echo'], ['echo'], 'piped\n', 'piped\n')
  await project.agree(['release', '--yes'], ['--yes', 'release'], 'released\n')
  await project.refuses(['release'], /approv/)
})

test('parameters arrive in their places, with the defaults that were left out', async () => {
  const project = runnerProject('just', FILES)
  await project.import()
  await project.agree(['g', '--name', 'Al'], ['greet', 'good day', 'Al'], 'good day|Al|\n')
  await project.agree(
    ['greet', 'a', 'b', 'c', '--', '-d'],
    ['greet', 'a', 'b', 'c', '-d'],
    'a|b|c -d\n',
  )
  await project.agree(['tag'], ['tag'], 'hub/app now 1 X z\n')
  await project.agree(
    ['tag', '--odd=o'],
    ['tag', 'hub/app', 'now', '1', 'o'],
    'hub/app now 1 o z\n',
  )
  await project.refuses(['tag', '--last=y'], /Give --odd too/)
  await project.agree(['ui-test', '--only=a'], ['ui::test', 'unit', 'a'], 'unit a ui\n')
  await project.agree(
    ['options', 'slow', '--loud', '--count=2'],
    ['options', '-l', '--count', '2', 'slow'],
    'slow 2 yes\n',
  )
  await project.refuses(['options', 'other'], /one of "fast", "slow"/)
})

test('only a value that would be read as code is limited', async () => {
  const project = runnerProject('just', FILES)
  await project.import()
  await project.agree(
    ['free', HOSTILE, HOSTILE],
    ['free', HOSTILE, HOSTILE],
    `${HOSTILE}|${HOSTILE}\n`,
  )
  await project.refuses(['greet', '--', '$(touch pwned)'], /must be text that matches/)
  const args = ['unsafe', 'python'].flatMap((id) => project.action(id).args)
  expect(args.filter(({ pattern }) => !pattern)).toEqual([])
})

test('a justfile saved on Windows gives the same scripts', async () => {
  const [clean, saved] = [runnerProject('just', FILES), runnerProject('just', asOnWindows(FILES))]
  const report = await clean.import()
  expect(await saved.import()).toEqual(report)
  for (const { file } of report.imported) expect(saved.read(file)).toBe(clean.read(file))
})

test('a broken module or a missing just is named, and nothing is written', async () => {
  const files = {
    justfile: 'mod ui\n',
    'ui.just': 'a:\nb c\n',
    'package.json': '{"scripts":{"a":"b"}}',
  }
  const project = runnerProject('just', files)
  await project.refuses(
    ['import'],
    /justfile is refused by just at line 2 of ui\.just: .* Correct/i,
  )
  const { stderr } = await project.ops(['import'], { env: { PATH: project.root } })
  expect(stderr).toMatch(/just, which is not on PATH\. Install it \(https/)
  expect(project.exists('.ops')).toBe(false)
})
