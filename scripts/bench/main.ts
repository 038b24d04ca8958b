// Prints each speed target beside what was measured. `npm run bench -- core` runs one suite.
import { availableParallelism, cpus } from 'node:os'
import { audit } from './audit.js'
import { cache } from './cache.js'
import { completion } from './completion.js'
import { core, scale } from './core.js'
import { diff } from './diff.js'
import { hooks } from './hooks.js'
import { importing, importingTasks } from './import.js'
import { mcp, mcpEndurance } from './mcp.js'
import type { Row, Suite } from './measure.js'
import { panelOutput } from './panel-output.js'
import { panelPage } from './panel-page.js'
import { policy } from './policy.js'
import { START_UP_SUITES } from './start-up.js'
import { terminal } from './terminal.js'
import { watch } from './watch.js'
import { runners, workflow } from './workflow.js'

const SUITES: Record<string, Suite> = {
  ...START_UP_SUITES,
  core,
  runners,
  workflow,
  scale,
  cache,
  watch,
  completion,
  policy,
  terminal,
  audit,
  hooks,
  import: importing,
  'import-tasks': importingTasks,
  mcp,
  'mcp-endurance': mcpEndurance,
  'panel-output': panelOutput,
  'panel-page': panelPage,
  diff,
}

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES)
console.log(`Node ${process.version}, ${availableParallelism()} cores, ${cpus()[0]?.model}\n`)
console.log('| Work | ops | Against | Result | Target |\n|---|---|---|---|---|')
for (const name of chosen) {
  const suite = SUITES[name]
  if (!suite) throw new Error(`No suite ${name}. There are ${Object.keys(SUITES).join(', ')}.`)
  for await (const row of suite()) console.log(format(row))
}

function format({ work, measured, against, value, target, unit }: Row): string {
  const verdict =
    target === undefined ? '' : `${target} ${unit}${value <= target ? '' : ' (missed)'}`
  const result = `${value.toFixed(unit === 'x' ? 2 : 0)} ${unit}`
  return `| ${[work, measured, against, result, verdict].join(' | ')} |`
}
