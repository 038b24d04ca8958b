import type { VNode } from 'preact'
import { headingOf } from '../../../../define/approval.js'
import type { QuestionView } from '../../protocol.js'
import { Data } from './data.js'
import { Diff } from './diff.js'

const IS_CUT = / \[and \d+ more characters\]$/

/** All of what a person is asked. */
export function Question({ question, details, inputs }: QuestionView): VNode {
  // The action comes first, then its inputs, which are indented, then the questions.
  const [title, ...lines] = question.split('\n')
  const given = lines.filter((line) => line.startsWith('  ')).map((line) => line.trimStart())
  const questions = lines.filter((line) => !line.startsWith('  '))
  return (
    <>
      <p class="muted">{title}</p>
      {given.length > 0 && <pre>{given.join('\n')}</pre>}
      {given.some((line) => IS_CUT.test(line)) && (
        <details>
          <summary>The inputs in full</summary>
          <Data value={inputs} />
        </details>
      )}
      {details && <p class="caption">{headingOf(details)}</p>}
      {details && <Diff text={details} />}
      <div class="questions">
        {questions.map((text) => (
          <p class="question">{text}</p>
        ))}
      </div>
    </>
  )
}
