import { messageOf } from '../../base/errors.js'
import { compilePattern } from '../../base/pattern.js'
import type { Finding } from '../problem.js'
import type { ScriptRule } from './rule.js'

const CLASHES = {
  steps: 'a workflow stays up when it ends in services',
  interactive: 'a service runs without a terminal',
  cache: 'a service that was skipped would not be running',
  retry: 'a service that ends is not started again',
  outputSchema: 'a service returns no data of its own',
}

export const serviceFieldsApply: ScriptRule = ({ written }) =>
  Object.entries(written.has('service') ? CLASHES : {})
    .filter(([field]) => written.has(field))
    .map(([field, reason]) => ({
      path: ['service'],
      message: `"service" does not go with "${field}": ${reason}. Remove one of them.`,
    }))

export const readinessCanBeSeen: ScriptRule = ({ action: { service, sandbox } }) => {
  if (!service?.ready) return []
  const { port, url, log } = service.ready
  const fault = (message: string, ...field: string[]): Finding[] => [
    { path: ['service', 'ready', ...field], message },
  ]
  if (Object.keys(service.ready).length !== 1) {
    return fault('"ready" takes exactly one of port, url, log and command. Choose one.')
  }
  if ((port ?? url) && sandbox && !sandbox.network) {
    return fault('nothing can connect to a sandbox without a network. Set network: true there.')
  }
  if (url && !url.includes('${') && !URL.canParse(url)) {
    return fault('this is not a URL. Write it as in "http://localhost:3000/health".', 'url')
  }
  try {
    compilePattern(log ?? '')
    return []
  } catch (error) {
    return fault(`${messageOf(error)}. Correct it.`, 'log')
  }
}
