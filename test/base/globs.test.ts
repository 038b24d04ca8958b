import { expect, test } from 'vitest'
import { matcherOf } from '../../tools/base/globs.js'
import { findFiles } from '../../tools/catalog/find-files.js'
import { createProject } from '../support/project.js'

const NAMES = [
  ...['(shop)', '[id]', '[user-id]', '[...slug]', '[[...all]]', '[[lang]]', '[id=uuid]'],
  ...['(.)photo', '(..)(..)photo', '(...)photo', '@modal', 'copy (2)', '[a]-[b]', '(my-group)'],
]
const FILES = [
  ...NAMES.map((name) => `app/${name}/page.tsx`),
  ...['web/(shop)/[item]/(tabs)/a.js', 'web/(shop)/[item]/(tabs)/a.css', 'web/(shop)/b.js'],
  ...['pages/[id].tsx', '(root)/a.ts', 'lib/a.js', 'lib/b.ts', 'lib/c.css', 'lib/1.md'],
]
const CASES: [string[], string[]][] = [
  ...NAMES.flatMap((name) =>
    ['', '/', '/**', '/*.tsx', '/page.tsx'].map((rest): [string[], string[]] => [
      [`app/${name}${rest}`],
      [`app/${name}/page.tsx`],
    ]),
  ),
  [['web/(shop)/[item]/(tabs)/*.[jt]s'], ['web/(shop)/[item]/(tabs)/a.js']],
  [['web/(shop)', '!web/(shop)/[item]/**'], ['web/(shop)/b.js']],
  [['app/\\(shop\\)/*.tsx'], ['app/(shop)/page.tsx']],
  [['**/(tabs)/*.(css|less)'], ['web/(shop)/[item]/(tabs)/a.css']],
  [['app/{(shop),[id]}/*.tsx'], ['app/(shop)/page.tsx', 'app/[id]/page.tsx']],
  [['pages/[id].[jt]sx'], ['pages/[id].tsx']],
  [['(root)/**'], ['(root)/a.ts']],
  [['lib/*.(js|ts)'], ['lib/a.js', 'lib/b.ts']],
  [['lib/[a-b].*'], ['lib/a.js', 'lib/b.ts']],
  [['lib/*.@(js)'], ['lib/a.js']],
  [['lib/!(a|b|1).*'], ['lib/c.css']],
  [['(lib)/[[:digit:]].md'], ['lib/1.md']],
]

test('brackets match as names and as syntax, alike on the disk and in a list', async () => {
  const { root } = createProject(Object.fromEntries(FILES.map((file) => [file, ''])))
  for (const [globs, expected] of CASES) {
    expect.soft((await findFiles(root, globs)).sort(), `${globs} on the disk`).toEqual(expected)
    expect.soft(FILES.filter(matcherOf(globs)).sort(), `${globs} in a list`).toEqual(expected)
  }
})
