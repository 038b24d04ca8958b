// What a surface hears of a call while it runs, and how it passes a signal on.
export type { EventListener, RunEvent, StepEvent } from '../run/model/events.js'
export { Interrupt } from '../run/model/interrupt.js'
export { StepLines } from '../run/output/step-lines.js'
