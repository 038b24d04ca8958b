// The program that the watchdog starts when ops has died. Each argument is `token:group`.
import { stopTree } from './stop-tree.js'

void Promise.all(
  process.argv.slice(2).map((argument) => {
    const [token = '', group] = argument.split(':')
    return stopTree({ token, group: Number(group) }, 'SIGTERM')
  }),
)
