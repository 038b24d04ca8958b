// Masks for what a surface shows besides a run's own output, such as a form's values.
export { basicRedactor } from '../policy/grants.js'
export { kindOfKey } from '../policy/redaction/secret-keys.js'
export type { Masks } from '../run/model/call.js'
