import type { FindReview } from '../../api/ci.js'
import type { Host } from '../../api/invoke.js'
import { questionWithDetails } from '../../define/approval.js'
import { fence, text } from '../../generate/markdown.js'
import type { JobLog } from './job-log.js'
import { addToSummary } from './report.js'

/** GitHub drops a summary of over 1 MiB, and the Result needs room in it too. */
const MOST_SUMMARY_BYTES = 600_000

/** The review of the run answers each question. It came first, so details are shown for the record. */
export function answeredByReview(
  findReview: FindReview,
  log: JobLog,
): Pick<Host, 'approve' | 'canAsk'> {
  let room = MOST_SUMMARY_BYTES
  return {
    canAsk: async (about) => Boolean(await findReview(about)),
    async approve(request) {
      if (request.details === undefined) return findReview(request)
      const whole = questionWithDetails(request).replace(/\n$/, '')
      log.line(whole)
      const answer = await findReview(request)
      const verdict = `Approved by ${answer.by}, who reviewed this run before the job began.`
      log.line(verdict)
      const block = fence(whole)
      const fits = Buffer.byteLength(block) <= room
      if (fits) room -= Buffer.byteLength(block)
      const shown = fits
        ? block
        : "A question's details are too long for a summary. The job's log has them whole."
      addToSummary(`\n${shown}\n\n${text(verdict)}\n`)
      return answer
    },
  }
}
