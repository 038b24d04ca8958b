// A click or a key must act on what the person saw, and not on what has just taken its place.

/** The class of a button that starts, stops or answers something. */
const ACTS = '.acts'
/** Longer than the gap within a double-click, as systems set it by default. */
const HOLD_MS = 500
const TYPING_PAUSE_MS = 1500

let releaseTimer: ReturnType<typeof setTimeout> | undefined
let typedAt = -Infinity

export function dropStrayInput(page: HTMLElement, signal: AbortSignal): void {
  const options = { capture: true, signal }
  const drop = (event: Event): void => {
    event.preventDefault()
    event.stopPropagation()
  }
  let hasJustActed = false
  const onClick = (event: MouseEvent): void => {
    const acts = (event.target as Element).closest(ACTS) !== null
    const isSecond = event.detail > 1 && (acts || hasJustActed)
    if (isSecond || (acts && 'held' in page.dataset)) return drop(event)
    hasJustActed = acts
    if (!acts) return
    typedAt = -Infinity
    holdButtons(page)
  }
  const onKey = (event: KeyboardEvent): void => {
    const { key, repeat, isComposing } = event
    const isInText = event.target instanceof HTMLTextAreaElement
    if (repeat && !isInText && (key === 'Enter' || key === 'Escape')) drop(event)
    // The Enter that picks an input method's candidate is not for the form.
    if (key === 'Enter' && !isInText && (isComposing || event.keyCode === 229)) {
      event.preventDefault()
    }
    if (key === 'Tab') release(page)
  }
  const onInput = (): void => {
    typedAt = performance.now()
    release(page)
  }
  page.addEventListener('click', onClick, options)
  page.addEventListener('keydown', onKey, options)
  page.addEventListener('input', onInput, options)
  holdWhatSlidesIn(page, signal)
}

/** A new request, row or line of output moves what is below it, also under a mouse that has aimed. */
function holdWhatSlidesIn(page: HTMLElement, signal: AbortSignal): void {
  let mouse: PointerEvent | undefined
  let aimedAt: Element | null | undefined
  const aimAt = (element: Element | null | undefined): void => {
    // A button that is held takes no pointer, so it is found through its parent, or else kept.
    const button = element?.closest(`:has(> ${ACTS})`)?.querySelector(`:scope > ${ACTS}`)
    if (button || !('held' in page.dataset)) aimedAt = button
  }
  const aim = (): void => aimAt(mouse && document.elementFromPoint(mouse.clientX, mouse.clientY))
  const onMove = (event: PointerEvent): void => {
    mouse = event.pointerType === 'mouse' ? event : undefined
    aimAt(event.target as Element)
  }
  const observer = new MutationObserver(() => {
    const before = aimedAt
    aim()
    if (aimedAt && aimedAt !== before) holdButtons(page)
  })
  observer.observe(page, { subtree: true, childList: true, characterData: true, attributes: true })
  signal.addEventListener('abort', () => observer.disconnect())
  page.addEventListener('pointermove', onMove, { signal })
  document.addEventListener('scroll', aim, { capture: true, signal })
  for (const type of ['pointerleave', 'keydown']) {
    page.addEventListener(type, () => (mouse = undefined), { signal })
  }
}

/** For a moment, no button acts. Typing or Tab ends that early, since both take a new decision. */
export function holdButtons(within: HTMLElement): void {
  const page = within.closest<HTMLElement>('.ops-panel')!
  page.dataset.held = ''
  clearTimeout(releaseTimer)
  releaseTimer = setTimeout(() => release(page), HOLD_MS)
}

function release(page: HTMLElement): void {
  delete page.dataset.held
}

/** For what takes the focus, and would get the next key. Gives the way to call it off. */
export function whenNotTyping(work: () => void): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined
  const attempt = (): void => {
    const left = typedAt + TYPING_PAUSE_MS - performance.now()
    if (left > 0) timer = setTimeout(attempt, left)
    else work()
  }
  attempt()
  return () => clearTimeout(timer)
}
