import { isRecord, recordOf, type Json } from '../../../../base/json.js'
import type { Result } from '../../../../define/result.js'
import type { RunView, StepView } from '../../protocol.js'
import { pathOf } from '../base/format.js'

interface Shown {
  title: string
  value: Json
  /** The value as a terminal would leave it. */
  shown: Json
}

/** The run's data, or each step's. Left out are the steps' statuses and commands' text, which show elsewhere. */
export function resultsOf({ result, steps, printsData, ...run }: RunView): Shown[] {
  if (!result || run.kind === 'restart' || startOfService(result)) return []
  const isNews = (value: Json, from: string): boolean =>
    value !== null && !(typeof value === 'string' && (value === '' || printsData.includes(from)))

  const of = (
    { path, uses }: Pick<StepView, 'path' | 'uses'>,
    value: Json,
    shown: Json,
  ): Shown[] => {
    const title = path.length > 0 ? `Result of ${pathOf(path)}` : 'Result'
    const inner = steps.filter((step) => pathOf(step.path.slice(0, -1)) === pathOf(path))
    if (isRecord(value) && inner.some((step) => step.path.at(-1)! in value)) {
      return inner.flatMap((step) => {
        const own = (all: Json): Json => dataOf(recordOf(all)[step.path.at(-1)!])
        return of(step, own(value), own(shown))
      })
    }
    if (path.length > 0 && inner.length > 0 && isMatrix(value) && isMatrix(shown)) {
      const rows = shown.map(({ matrix, status, data }) => ({
        ...matrix,
        data: data ?? (status === 'succeeded' ? null : `(${status})`),
      }))
      return value.some(({ data }) => isNews(data, uses)) ? [{ title, value, shown: rows }] : []
    }
    return isNews(value, uses) ? [{ title, value, shown }] : []
  }
  return of({ path: [], uses: run.actionId }, result.data, run.drawnData ?? result.data)
}

/** In words, since its `data` is for a program. */
export function startOfService({ actionId, data }: Result): string | undefined {
  const { service, alreadyRunning } = recordOf(data)
  if (service !== actionId || typeof alreadyRunning !== 'boolean') return undefined
  return alreadyRunning
    ? 'It was running already with these inputs, so nothing was started.'
    : 'It became ready. While it runs, it is under Services at the top of the page.'
}

function dataOf(step: unknown): Json {
  return (recordOf(step).data ?? null) as Json
}

function isMatrix(
  value: Json,
): value is { matrix: Record<string, Json>; status: string; data: Json }[] {
  return Array.isArray(value) && value.every((each) => isRecord(each) && isRecord(each.matrix))
}
