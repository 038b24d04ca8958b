import { diagnose, type Diagnosis } from '../../../adopt/doctor/doctor.js'
import type { Finding } from '../../../adopt/doctor/finding.js'
import { visible } from '../../../base/visible.js'
import { EXIT_CODES } from '../../../define/result.js'
import { openStore } from '../open-store.js'
import { count, paint, print, printJson, type Style } from '../output.js'

const COLOURS: Record<Finding['status'], Style> = {
  ok: 'green',
  skip: 'dim',
  warn: 'yellow',
  fail: 'red',
}

export async function doctor({ json }: { json: boolean }): Promise<number> {
  const diagnosis = await diagnose(openStore())
  if (json) printJson(diagnosis)
  else printDiagnosis(diagnosis)
  return diagnosis.ok ? 0 : EXIT_CODES.FAILED
}

function printDiagnosis({ ok, checks }: Diagnosis): void {
  const width = Math.max(...checks.map(({ name }) => name.length))
  for (const { status, name, message, fix } of checks) {
    const lines = (fix ? `${message}\nFix: ${fix}` : message).split('\n').map(visible)
    const text = lines.join(`\n${' '.repeat(width + 8)}`)
    print(`${paint(COLOURS[status], status.padEnd(4))}  ${name.padEnd(width)}  ${text}`)
  }
  const problems = count(checks.filter(({ status }) => status === 'fail').length, 'problem')
  print(ok ? '\nThe actions have what they need.' : `\n${problems} to fix.`)
}
