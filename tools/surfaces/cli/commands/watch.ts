import type { GivenInputs } from '../../../api/inputs.js'
import { watch, type Round, type WatchEvent } from '../../../api/watch/watch.js'
import type { Action } from '../../../catalog/action.js'
import { EXIT_CODES } from '../../../define/result.js'
import { inputsOfOne } from '../given-inputs.js'
import { interruptSignal } from '../interrupts.js'
import { openStore } from '../open-store.js'
import { print } from '../output.js'
import { personAtTerminal } from '../prompt.js'
import { RunView, showPrompts } from '../run-view.js'
import { WatchView } from '../watch-view.js'
import { hasTerminal, run, streamsFor, type RunOptions } from './run.js'

export async function watchAction(options: RunOptions): Promise<number> {
  if (options.wantsHelp) return run(options)
  const store = openStore()
  const { id, json, yes } = options
  const streams = await streamsFor(options)
  const signal = interruptSignal()
  const { approve, canAsk } = personAtTerminal(yes, streams.terminal)
  const watchView = new WatchView()

  // A person is asked for a missing input once, and stdin can be read only once.
  let remembered: { args: string; given: GivenInputs } | undefined
  const readOnce = async (action: Action): Promise<GivenInputs> => {
    const args = options.inputs === '-' ? '' : JSON.stringify(action.args)
    if (remembered?.args !== args) {
      remembered = { args, given: await inputsOfOne(store, action, { ...options, signal }) }
    }
    return remembered.given
  }

  const nextRound = (): Round => {
    const view = json ? undefined : new RunView(store.root, streams)
    let action: Action | undefined
    return {
      call: {
        id,
        caller: 'cli',
        readInputs: (loaded) => readOnce((action = loaded)),
        onEvent: view?.onEvent ?? showPrompts(streams),
      },
      host: {
        terminal: hasTerminal(),
        streams,
        showsOutput: !json,
        canAsk,
        onReady: view?.onReady,
        approve: view?.whileAsking(approve) ?? approve,
      },
      async finish(result, { wasStopped }) {
        watchView.noteResult(result)
        if (!view) return print(JSON.stringify(result))
        const kind = { isWorkflow: action?.steps !== undefined, isScript: !action?.exec }
        if (!wasStopped) await view.finish(result, { ...kind, offerResume: false })
        view.close()
      },
    }
  }
  const onEvent = (event: WatchEvent): void => watchView.show(event)
  const refusal = await watch(store, { id, signal, nextRound, onEvent })
  return EXIT_CODES[refusal?.error?.code ?? 'CANCELLED']
}
