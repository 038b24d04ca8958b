import { CLIENTS } from '../../../adopt/mcp/clients.js'
import { installMcp } from '../../../adopt/mcp/install.js'
import { didYouMean } from '../../../base/suggest.js'
import { openStore } from '../open-store.js'
import { complain, print } from '../output.js'
import { UsageError } from '../usage-error.js'

export function mcpInstall({ client: name }: { client: string }): number {
  const client = CLIENTS.get(name)
  if (!client) {
    const names = [...CLIENTS.keys()]
    throw new UsageError(
      `There is no client "${name}".${didYouMean(name, names)} Choose one of: ${names.join(', ')}.`,
    )
  }
  const { file, changed, variables, families } = installMcp(openStore().root, client)
  print(changed ? `Wrote the server "ops" to ${file}.` : `${file} is up to date.`)
  if (variables.length > 0) print(`It forwards, by name: ${variables.join(', ')}.`)
  if (changed) print(client.nextStep)
  for (const family of families) {
    complain(
      `Warning: ${family} is a family, and only whole names can be forwarded. ` +
        `Add those that you need to ${file}, or keep them in an envFile.`,
    )
  }
  return 0
}
