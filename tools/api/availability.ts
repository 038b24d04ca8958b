export { availableActions } from '../policy/availability.js'
