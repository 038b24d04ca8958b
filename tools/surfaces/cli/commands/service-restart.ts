import { gatedActor } from '../../../api/actor.js'
import { restartServices } from '../../../api/restart.js'
import { EXIT_CODES } from '../../../define/result.js'
import { interruptSignal } from '../interrupts.js'
import { openStore } from '../open-store.js'
import { printJson } from '../output.js'
import { personAtTerminal } from '../prompt.js'
import { RunView } from '../run-view.js'

interface RestartOptions {
  id: string
  yes?: boolean
  json: boolean
}

export async function restart({ id, yes, json }: RestartOptions): Promise<number> {
  const store = openStore()
  const view = json ? undefined : new RunView(store.root)
  const { approve, canAsk } = personAtTerminal(yes)
  const results = await restartServices(
    store,
    {
      name: id,
      actor: await gatedActor(store),
      signal: interruptSignal(),
      onEvent: view?.onEvent,
    },
    { canAsk, approve: view?.whileAsking(approve) ?? approve },
  )
  const last = results.at(-1)!
  if (view) await view.finish({ ...last, data: null }, { isWorkflow: false })
  else printJson(results.length > 1 ? results : last)
  return last.error ? EXIT_CODES[last.error.code] : 0
}
