// Checking inputs before a call, as a prompt or a form does. `invoke()` checks them again.
export { checkInputs, inputsTooLarge } from '../run/admission/inputs.js'
export type { GivenInputs } from '../run/model/call.js'
export { fromText, readBoolean } from '../run/admission/from-text.js'
