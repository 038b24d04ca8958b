import type { ComponentChildren, VNode } from 'preact'

interface Props {
  isOpen: boolean
  onToggle: (isOpen: boolean) => void
  children: ComponentChildren
}

export function Disclosure({ isOpen, onToggle, children }: Props): VNode {
  return (
    <button
      type="button"
      class="button quiet"
      aria-expanded={isOpen}
      onClick={() => onToggle(!isOpen)}
    >
      {children}
    </button>
  )
}
