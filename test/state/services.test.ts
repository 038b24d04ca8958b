import { spawnSync } from 'node:child_process'
import { statSync, utimesSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { SERVICE_LOG_BYTES } from '../../tools/state/cut-log.js'
import { pruneRunFiles } from '../../tools/state/prune.js'
import { action, createProject, opsBin, start, waitFor } from '../support/project.js'

const NAMESPACE = ['-rpf', '--mount-proc', '--kill-child']

test.runIf(spawnSync('unshare', [...NAMESPACE, 'true']).status === 0)(
  "a service keeps its capped log, and another PID namespace lists and stops it, the first release's too",
  async () => {
    const noise = `yes $(printf %0200d 0) | head -c ${SERVICE_LOG_BYTES + 1e6}; echo`
    const project = createProject({
      '.ops/web.ts': action(
        `service: { ready: { log: 'listening' } }, command: '${noise}; echo listening; sleep 60'`,
      ),
    })
    const inside = (...args: string[]) =>
      start('unshare', [...NAMESPACE, process.execPath, opsBin, ...args], { cwd: project.root })
        .done
    const holder = project.start(['run', 'web', '--json'])
    holder.child.stderr.removeAllListeners('data').resume()
    onTestFinished(() => void holder.child.kill())
    await waitFor(async () => /ready/.test((await inside('service', 'list')).stdout))
    expect((await inside('audit')).stdout).toMatch(/running/)

    const [{ runId }] = project.audit()
    const log = project.path(`.ops/.state/logs/${runId}.log`)
    utimesSync(log, 0, 0)
    project.remove('.ops/.state/pruned')
    pruneRunFiles(project.root)
    expect(statSync(log).size).toBeLessThan(SERVICE_LOG_BYTES)

    const file = `.ops/.state/services/${runId}.json`
    const record = { ...(project.readJson(file) as object), lifeline: undefined }
    project.write({ [file]: JSON.stringify(record) })
    expect((await inside('service', 'list')).stdout).toMatch(/web.*ready/)
    expect((await inside('service', 'stop', 'web')).code).toBe(0)
    expect((await holder.done).code).toBe(0)
  },
)
