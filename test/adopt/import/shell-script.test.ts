import { expect, test } from 'vitest'
import { runnerProject } from './runners/support.js'
import { HOSTILE } from './support.js'

const FILES = {
  'scripts/deploy.sh': `#!/usr/bin/env bash
# Copyright 2020 The Team
#
# Ship the app
# to a server.
# Usage: deploy.sh <host>
set -eu
printf '%s\\n' "$@" "\${DEPLOY_TOKEN-}"; cat
`,
  'scripts/no mode.sh': 'target=$1\neval "echo $target"\n',
  'scripts/lib.sh': 'log() { echo "$@"; }\n',
}

test.for([[Object.keys(FILES)], [['scripts/*.sh']], [['scripts']]])(
  'shell scripts are imported when named as %j',
  async ([args = []]) => {
    const project = runnerProject('bash', FILES)
    const { imported, reasons } = await project.import(...args)
    expect(imported.map(({ id }) => id)).toEqual(['deploy', 'no-mode'])
    expect(reasons).toEqual({ 'lib.sh': expect.stringContaining('functions') })
  },
)

test('a shell script gets its arguments and stdin, and is not imported unnamed', async () => {
  const project = runnerProject('bash', FILES)
  await project.refuses(['import'], /Name the file to import/)
  await project.import('scripts')
  expect(project.action('deploy')).toMatchObject({
    description: 'Ship the app to a server.',
    sources: ['scripts/deploy.sh'],
    secrets: ['DEPLOY_TOKEN?'],
  })
  await project.agree(
    ['deploy', '--', HOSTILE],
    ['scripts/deploy.sh', HOSTILE],
    `${HOSTILE}\n\nin\n`,
    'in\n',
  )
  project.write({ 'bin/setup': '#!/usr/bin/env bash\necho ready\n' })
  await project.import('bin/setup')
  await project.agree(['setup'], ['bin/setup'], 'ready\n')
  await project.agree(['no-mode', '--', 'a'], ['scripts/no mode.sh', 'a'], 'a\n')
  await project.refuses(['no-mode', '--', '$(touch pwned)'], /must be text that matches/)
})
