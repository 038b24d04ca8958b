import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { action, createProject } from '../support/project.js'

test.runIf(process.getuid?.() === 0)(
  "all that root makes in a user's checkout is that user's, from the moment it is made",
  async () => {
    const project = createProject({
      '.ops/a.ts': action("exclusive: true, agentTool: true, command: 'find .ops .git -user root'"),
      '.ops/.state/audit.jsonl': '',
    })
    project.git('init', '-q')
    execFileSync('chown', ['-R', '54321:54321', project.root])
    // As the first release left it.
    execFileSync('chown', ['-R', '0:0', project.path('.ops/.state')])
    await project.ops(['gen'])
    const result = await project.call('a', {}, { env: { OPS_SESSION: 'one' } })
    expect(result).toMatchObject({ ok: true, logs: '' })
    expect(execFileSync('find', [project.root, '-user', 'root']).toString()).toBe('')
  },
)
