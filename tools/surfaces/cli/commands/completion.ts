import { quote } from '../../../base/text.js'
import { SCRIPTS } from '../completion/scripts.js'
import { print } from '../output.js'
import { UsageError } from '../usage-error.js'

export function completion({ shell }: { shell?: string }): number {
  const name = shell ?? (process.env.SHELL?.endsWith('zsh') ? 'zsh' : 'bash')
  const script = SCRIPTS.get(name)
  if (!script) {
    throw new UsageError(`There is no completion for ${quote(name)}. Choose bash or zsh.`)
  }
  print(script)
  return 0
}
