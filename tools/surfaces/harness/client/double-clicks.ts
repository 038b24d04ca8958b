import type { Page } from './page.js'

/** What starts or answers a run: the tab, the rows of `/ops`, and Harness's two kinds of question. */
const WATCHED = '.ops-tab, .ops-note, [data-approval-key], [data-question-key]'
/** Fields and text keep their double click, which selects a word. */
const CONTROLS = 'button, a, [role=button], [role=tab], [role=treeitem]'

/**
 * A question comes and goes under the pointer, so the second click of a double click may land on
 * anything: the next question, another action, or the button that stops the model.
 */
export function dropSecondClicks(page: Page, signal: AbortSignal): void {
  let wasWatched = false
  page.addEventListener(
    'click',
    (click) => {
      if (click.detail <= 1) wasWatched = click.target.closest(WATCHED) !== null
      else if (wasWatched && click.target.closest(CONTROLS)) {
        click.preventDefault()
        click.stopPropagation()
      }
    },
    { capture: true, signal },
  )
}
