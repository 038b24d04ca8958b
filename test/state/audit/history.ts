import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { buildSync } from 'esbuild'
import { vi } from 'vitest'
import { appendRecord } from '../../../tools/state/audit/append.js'
import { AUDIT_FILE } from '../../../tools/state/audit/record.js'
import { newRunId } from '../../../tools/state/run-id.js'
import { createProject, repository } from '../../support/project.js'

export function fields(more = {}) {
  const runId = newRunId()
  return {
    event: 'start',
    runId,
    traceId: runId,
    parentRunId: null,
    step: null,
    sessionId: null,
    actionId: 'build',
    caller: 'cli',
    inputs: {},
    sourceHash: null,
    approvedBy: null,
    confined: false,
    ok: null,
    errorCode: null,
    durationMs: null,
    ...more,
  }
}

/** A project whose audit log the test fills through the real writer. */
export function createHistory(files = {}) {
  const project = createProject({ '.ops/.keep': '', ...files })
  const write = (record) => (appendRecord(project.root, record), record)
  const begin = (more) => write(fields(more))
  const end = (run, more) => write({ ...run, event: 'end', ok: true, durationMs: 5, ...more })
  return {
    ...project,
    begin,
    end,
    ran: (more, ending) => end(begin(more), ending),
    refused: (more) => begin({ event: 'refused', ok: false, errorCode: 'DENIED', ...more }),
    appendRaw: (text) => appendFileSync(project.path(AUDIT_FILE), text),
    /** The arguments for a Node process that runs `code` with `append(fields)` in scope. */
    writerArgs(code) {
      const outfile = project.path('append.mjs')
      if (!project.exists('append.mjs')) {
        const entryPoints = [join(repository, 'tools/state/audit/append.ts')]
        buildSync({ entryPoints, outfile, bundle: true, platform: 'node', format: 'esm' })
      }
      const preamble = `import { appendRecord } from ${JSON.stringify(outfile)}
        const append = (more) =>
          appendRecord(${JSON.stringify(project.root)}, { ...${JSON.stringify(fields())}, ...more })`
      return ['--input-type=module', '-e', `${preamble}\n${code}`]
    },
  }
}

export const FAILED = { ok: false, errorCode: 'FAILED' }

/** Does `work` with the clock set to `time`. */
export function at(time, work) {
  vi.setSystemTime(time)
  try {
    return work()
  } finally {
    vi.useRealTimers()
  }
}
