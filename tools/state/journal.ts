// What a workflow has done so far, for --resume. One JSON value a line: a header, then each step.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { hashOf } from '../base/hash.js'
import type { Json } from '../base/json.js'
import { quote } from '../base/text.js'
import { Failure } from '../define/failure.js'
import type { InputValues } from '../define/inputs.js'
import { writeStateFile } from './files.js'
import { STATE_FOLDER, stateFolder } from './folder.js'
import { RUN_ID_PATTERN } from './run-id.js'

const FOLDER = 'runs'

interface Header {
  v: 1
  actionId: string
  inputsHash: string
}

export interface FinishedStep {
  step: string
  uses: string
  /** Redacted. */
  data: Json
  /** Whether `data` differs from what the step gave. */
  masked: boolean
}

type Line = Header | FinishedStep | { succeeded: true }

export class Journal {
  constructor(
    private readonly root: string,
    private readonly runId: string,
    actionId: string,
    inputs: InputValues,
  ) {
    this.add({ v: 1, actionId, inputsHash: hashInputs(inputs) })
  }

  add(line: Line): void {
    try {
      const file = `${stateFolder(this.root, FOLDER)}/${this.runId}.jsonl`
      writeStateFile(file, `${JSON.stringify(line)}\n`, 'a')
    } catch {
      // If a step cannot be noted, --resume only runs it again, so the workflow goes on.
    }
  }
}

/** The steps that succeeded in an earlier run of the same workflow with the same inputs. */
export function stepsToKeep(
  root: string,
  runId: string,
  actionId: string,
  inputs: InputValues,
): Map<string, FinishedStep> {
  const refuse = (reason: string): Failure =>
    new Failure('INVALID_INPUT', `Cannot resume ${quote(runId)}: ${reason}`)
  const [header, ...lines] = RUN_ID_PATTERN.test(runId) ? readLines(root, runId) : []
  if (!header || !('v' in header)) {
    throw refuse('it is no run of a workflow, or has been pruned. ".ops/ops audit" shows the ids.')
  }
  if (header.actionId !== actionId) throw refuse(`it is a run of ${header.actionId}.`)
  if (header.inputsHash !== hashInputs(inputs)) {
    throw refuse(
      `the inputs differ. Give the same ones (".ops/ops audit ${runId}" shows them), or drop --resume.`,
    )
  }
  if (lines.some((line) => 'succeeded' in line)) {
    throw refuse('it succeeded. To run it again, drop --resume.')
  }
  return new Map(lines.flatMap((line) => ('step' in line ? [[line.step, withMasked(line)]] : [])))
}

/** The first release did not say whether it had masked a step's data, so the mask must show it. */
function withMasked(step: Omit<FinishedStep, 'masked'> & { masked?: boolean }): FinishedStep {
  return { ...step, masked: step.masked ?? JSON.stringify(step.data).includes('***') }
}

function readLines(root: string, runId: string): Line[] {
  const lines: Line[] = []
  try {
    const text = readFileSync(join(root, STATE_FOLDER, FOLDER, `${runId}.jsonl`), 'utf8')
    for (const line of text.split('\n')) lines.push(JSON.parse(line) as Line)
  } catch {
    // The end of the file, or a line that a kill has torn.
  }
  return lines
}

function hashInputs(inputs: InputValues): string {
  return hashOf(JSON.stringify(inputs, Object.keys(inputs).sort()))
}
