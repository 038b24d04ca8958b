// The program that runs one script, once.
import { closeSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { format } from 'node:util'
import type { Context } from '../../define/context.js'
import type { InputValues } from '../../define/inputs.js'
import type { StepDefinition } from '../../define/workflow.js'
import { takeChannel } from '../channel.js'
import { guardStarts } from '../guard-starts.js'
import { TREES_VARIABLE } from '../list-processes.js'
import type { Job, RawOutcome, WarmUp, WorkerMessage } from '../protocol.js'
import { askOps } from './ask-ops.js'
import { createGitHub } from './github.js'
import { outcomeOfRun, outcomeOfThrow } from './raw-outcome.js'
import { replay } from './replay.js'
import { releaseCommands, setUpShell, zx } from './shell.js'
import { doStepJob } from './step-job.js'
import { warmUp } from './warm-up.js'
import { Commands } from './zx-failures.js'

interface Script {
  default: { run(context: Context<InputValues>): unknown; steps: Record<string, StepDefinition> }
}

const channel = takeChannel<WorkerMessage>()
const stopped = new AbortController()
const commands = new Commands()
let ended = false
let hangsUp = false

// The whole tree gets the signal. The worker outlives it, so that the script can tidy up.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const) {
  process.on(signal, () => stopped.abort())
}
for (const stream of [process.stdout, process.stderr]) {
  // Node would queue without bound what a slow reader has not taken, and lose it on exit.
  const { _handle } = stream as { _handle?: { setBlocking?(blocking: boolean): void } }
  _handle?.setBlocking?.(true)
  stream.on('error', () => {})
}

void main()

async function main(): Promise<void> {
  guardStarts(() => commands.gate.requireOpen())
  const job = await awaitJob()
  hangsUp = job.hangsUp ?? false
  // A script may wait for nothing but its signal, which alone would not keep Node running.
  setInterval(() => {}, 2 ** 30)
  process.on('uncaughtException', (error) => void end(outcomeOfThrow(error, job.root)))
  process.on('unhandledRejection', (error) => void end(outcomeOfThrow(error, job.root)))

  try {
    enter(job)
    if (job.asksOnTerminal) (await import('../terminal/questions.js')).askOnTerminal()
    const run = async (): Promise<unknown> => {
      const script = await importScript(job)
      const { step } = job
      return step
        ? doStepJob(script.default.steps[step.name], step, contextFor(job))
        : script.default.run(contextFor(job))
    }
    await end(await outcomeOfRun(run, commands, job.root, (line) => process.stderr.write(line)))
  } catch (error) {
    await end(outcomeOfThrow(error, job.root))
  }
}

/** A spare worker is first told to warm up. By a message, since the channel is slow at first too. */
function awaitJob(): Promise<Job> {
  let warming: Promise<void> | undefined
  return new Promise((resolve) => {
    process.on('message', function take(message: Job | WarmUp) {
      if (message === 'warm up') return void (warming = warmUp(channel))
      process.off('message', take)
      resolve(warming?.then(() => message) ?? message)
    })
  })
}

function enter({ cwd, env, interactive, inputs, stagedLists }: Job): void {
  for (const name of Object.keys(process.env)) {
    if (name !== TREES_VARIABLE && env[name] === undefined) delete process.env[name]
  }
  for (const [name, value] of Object.entries(env)) {
    if (name !== TREES_VARIABLE) process.env[name] = value
  }
  process.chdir(cwd)
  const staged = stagedLists.flatMap((name) => inputs[name] as string[])
  setUpShell(interactive, commands, new Set(staged))
}

async function importScript({ snapshot, file }: Job): Promise<Script> {
  if (snapshot) return (await replay(snapshot)) as Script
  const { registerTsx } = await import('../loader/register-tsx.js')
  await registerTsx()
  return (await import(pathToFileURL(file).href)) as Script
}

function contextFor(job: Job): Context<InputValues> {
  const { inputs, secrets, root, hook } = job
  return {
    inputs,
    secrets,
    ...askOps(channel, commands.gate, stopped.signal),
    github: createGitHub(job),
    root,
    hook,
    $: zx.$,
    signal: stopped.signal,
    log: (...values) => void process.stderr.write(`${format(...values)}\n`),
    progress: (update) => {
      const progress = typeof update === 'string' ? { message: update } : update
      void channel.send({ type: 'progress', progress })
    },
  }
}

async function end(outcome: RawOutcome): Promise<void> {
  if (ended) return
  ended = true
  if (!outcome.error) releaseCommands()
  await channel.send({ type: 'ended', outcome })
  if (hangsUp) process.once('exit', () => Number(process.exitCode) === 0 && hangUp())
  try {
    process.exit(outcome.error ? 1 : 0)
  } catch (error) {
    // One of the script's own listeners has thrown. They are not called a second time.
    process.stderr.write(`${format(error)}\n`)
    process.exit(1)
  }
}

function hangUp(): void {
  void channel.send({ type: 'over' })
  try {
    for (const fd of [1, 2]) closeSync(fd)
  } catch {
    // The script has closed one itself. The end of the process closes the rest.
  }
}
