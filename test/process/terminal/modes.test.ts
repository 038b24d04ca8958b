import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createProject, repository, start } from '../../support/project.js'

test('Ctrl-Z while the modes are being read does not leave ops waiting', async () => {
  const project = createProject({
    'reads.mts': `import { existsSync, writeFileSync } from 'node:fs'
      import { modesOf } from ${JSON.stringify(join(repository, 'tools/process/terminal/modes.ts'))}
      process.on('SIGTSTP', () => {})
      writeFileSync(process.argv[2] + '/ready', '')
      while (!existsSync(process.argv[2] + '/enough')) modesOf(0)
      console.log('finished')`,
  })
  // With job control the reader has a process group, which gets the signal as it would from the key.
  const script = `set -m; node --import tsx "$0/reads.mts" "$0" </dev/null & job=$!; set +m
    until [ -e "$0/ready" ]; do sleep 0.05; done
    for _ in {1..20}; do kill -TSTP -$job; sleep 0.02; done; touch "$0/enough"
    for _ in {1..200}; do kill -0 $job || exit; sleep 0.05; done; kill -KILL -$job`
  const { stdout } = await start('bash', ['-c', script, project.root], { cwd: repository }).done
  expect(stdout).toBe('finished\n')
})
