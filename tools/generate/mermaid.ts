import { isInline } from '../catalog/inline-steps.js'
import { COMPUTED, type Step, type Steps } from '../catalog/step.js'

/** Step names and ids hold only letters, digits, _ and -, so they are safe inside quotes. */
export function mermaidGraph(steps: Steps): string {
  const names = Object.keys(steps)
  // Numbered, since a name such as "end" is a word of Mermaid's own.
  const node = (name: string): string => `s${names.indexOf(name)}`
  const entries = Object.entries(steps)
  return [
    'flowchart LR',
    ...entries.map(([name, step]) => `  ${node(name)}["${label(name, step)}"]`),
    ...entries.flatMap(([name, { needs, always }]) =>
      needs.map((need) => `  ${node(need)} ${always ? '-. always .->' : '-->'} ${node(name)}`),
    ),
  ].join('\n')
}

function label(name: string, step: Step): string {
  const notes = [
    step.if !== undefined && 'conditional',
    step.matrix && 'matrix',
    step.staged && 'staged files',
    step.fix && 'stages its changes',
    step.confirm && (step.confirm === COMPUTED ? 'may ask first' : 'asks first'),
    step.continueOnError && 'may fail',
  ].filter(Boolean)
  return `${name === step.uses || isInline(step) ? name : `${name}: ${step.uses}`}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`
}
