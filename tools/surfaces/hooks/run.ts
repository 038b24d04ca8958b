import { text } from 'node:stream/consumers'
import { isatty } from 'node:tty'
import { invoke } from '../../api/invoke.js'
import { didYouMean } from '../../base/suggest.js'
import { quote } from '../../base/text.js'
import { GIT_HOOKS, HOOKS_WITH_STDIN } from '../../define/git-hook.js'
import { EXIT_CODES } from '../../define/result.js'
import { ownStreams } from '../../process/own-streams.js'
import { interruptSignal } from '../cli/interrupts.js'
import { openStore } from '../cli/open-store.js'
import { RunView } from '../cli/run-view.js'
import { UsageError } from '../cli/usage-error.js'
import { settleGitVariables } from './git-variables.js'
import { actionsOf } from './hook-actions.js'
import { controllingTerminal } from './terminal.js'

interface HookOptions {
  hook: string
  args?: string[]
  'all-files'?: boolean
}

/** Runs the actions of a hook one after another, up to the first that fails. */
export async function run({
  hook,
  args = [],
  'all-files': allFiles,
}: HookOptions): Promise<number> {
  const name = GIT_HOOKS.find((known) => known === hook)
  if (!name) {
    const next = didYouMean(hook, GIT_HOOKS) || ` They are ${GIT_HOOKS.join(', ')}.`
    throw new UsageError(`${quote(hook)} is not a git hook that ops runs.${next}`)
  }
  await settleGitVariables()
  const store = openStore()
  const stdin = HOOKS_WITH_STDIN.includes(name) && !isatty(0) ? await text(process.stdin) : ''
  const actions = await actionsOf(store, name)

  const signal = interruptSignal()
  const streams = await ownStreams()
  const terminal = controllingTerminal(streams.terminal)
  try {
    for (const { id, steps, exec } of actions) {
      const view = new RunView(store.root, streams)
      const result = await invoke(
        store,
        {
          id,
          caller: 'hook',
          hook: { name, args, stdin },
          readInputs: () => ({ values: undefined, allFiles }),
          signal,
          onEvent: view.onEvent,
        },
        {
          streams,
          terminal: streams.terminal?.isControlling,
          showsOutput: true,
          canAsk: terminal.canAsk,
          approve: view.whileAsking(terminal.approve),
        },
      )
      await view.finish(result, {
        isWorkflow: steps !== undefined,
        isScript: !exec,
        offerResume: false,
      })
      if (result.error) return EXIT_CODES[result.error.code]
    }
    return 0
  } finally {
    terminal.close()
  }
}
