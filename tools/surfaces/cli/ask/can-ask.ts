import { isatty } from 'node:tty'
import { isAgentReading } from '../../../api/actor.js'

/** Is there a person, at a terminal that can draw a prompt? An agent's shell may have one too. */
export function canAsk(): boolean {
  return [0, 1, 2].every(isatty) && process.env.TERM !== 'dumb' && !isAgentReading(process.env)
}
