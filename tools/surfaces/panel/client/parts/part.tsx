import type { ComponentChildren, VNode } from 'preact'

interface Props {
  title: string
  /** Beside the title. */
  aside?: ComponentChildren
  children: ComponentChildren
}

export function Part({ title, aside, children }: Props): VNode {
  return (
    <div class="part">
      <div class="spread">
        <p class="caption">{title}</p>
        {aside}
      </div>
      {children}
    </div>
  )
}
