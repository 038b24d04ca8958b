import type { WatchEvent } from '../../api/watch/watch.js'
import { isRecord } from '../../base/json.js'
import { someOf } from '../../base/text.js'
import type { Result } from '../../define/result.js'
import { duration, oneLine, paint, type Style } from './output.js'

const MOST_NAMED = 3

/** What a watch says between its runs, on stderr. */
export class WatchView {
  private last: Result | undefined
  private watched = ''

  noteResult(result: Result): void {
    this.last = result
  }

  show(event: WatchEvent): void {
    if (event.type === 'waiting') return this.showWaiting(event.globs)
    const files = listed(event.files)
    const them = event.files.length > 1 ? 'them' : 'it'
    if (event.type === 'changed') {
      say('cyan', `${files} changed. ${event.restarts ? 'Restarting' : 'Running again'}.`)
    } else if (event.type === 'left out') {
      say(
        'yellow',
        `${files} changed in ${event.runs} runs in a row, so the action seems to write ${them}, ` +
          `and a change during a run is left out. A "!" glob in "watch" leaves ${them} out for good.`,
      )
    } else {
      say(
        'dim',
        `not restarting for ${files}: what git does not track counts as the service's own. "git add" or "watch" takes ${them} in.`,
      )
    }
  }

  private showWaiting(globs: readonly string[] | undefined): void {
    const { ok, actionId, durationMs, data } = this.last!
    const watched = globs ? listed(globs) : 'the files that git does not ignore'
    const waiting =
      watched === this.watched ? 'Waiting for a change.' : `Waiting for a change in ${watched}.`
    this.watched = watched
    if (isRecord(data) && data.service === actionId && data.alreadyRunning === true) {
      const fix = `Run ".ops/ops service stop ${actionId}", and the next change starts it here.`
      return say('yellow', `this watch cannot restart what another ops holds. ${fix} ${waiting}`)
    }
    const end = `${actionId} ${ok ? 'succeeded' : 'failed'} in ${duration(durationMs)}.`
    say(ok ? 'green' : 'red', `${end} ${waiting}`)
  }
}

function listed(names: readonly string[]): string {
  return someOf(names, MOST_NAMED)
}

function say(style: Style, text: string): void {
  process.stderr.write(`${paint(style, `ops: ${oneLine(text)}`, process.stderr)}\n`)
}
