import type { VNode } from 'preact'
import { useMemo, useState } from 'preact/hooks'
import { isRecord } from '../../../../base/json.js'
import { plainText } from '../base/ansi.js'
import { asText, count, shorten } from '../base/format.js'
import { useWidth } from '../base/hooks.js'
import { Log } from './log.js'

const PAGE = 100
const MOST_COLUMNS = 40
const LONGEST_CELL = 500

type Row = Record<string, unknown>

/** A run's data in the plainest form that fits it: a table, a list, pairs, or else JSON. */
export function Data({ value, isNested }: { value: unknown; isNested?: boolean }): VNode {
  return useMemo(() => {
    if (Array.isArray(value) && value.length > 0) {
      if (!value.some(isStructure)) return <List items={value} />
      const columns = value.every(isRecord) ? [...new Set(value.flatMap(Object.keys))] : []
      if (columns.length > 0 && columns.length <= MOST_COLUMNS) {
        return <Table rows={value as Row[]} columns={columns} />
      }
    }
    const fields = isRecord(value) && !isNested ? Object.entries(value) : []
    if (fields.length > 0 && fields.length <= PAGE) return <Fields fields={fields} />

    const text = typeof value === 'string' ? value : JSON.stringify(value, null, 2)
    if (!text.includes('\n') && text.length <= LONGEST_CELL) {
      return <p class="value">{plainText(text)}</p>
    }
    return <Log output={{ head: text, omittedBytes: 0, tail: '' }} />
  }, [value, isNested])
}

function isStructure(value: unknown): boolean {
  return typeof value === 'object' && value !== null
}

function Fields({ fields }: { fields: [string, unknown][] }): VNode {
  return (
    <dl class="pairs">
      {fields.map(([name, value]) => (
        <div class={isStructure(value) ? 'stacked' : undefined}>
          <dt>{name}</dt>
          <dd>
            <Data value={value} isNested />
          </dd>
        </div>
      ))}
    </dl>
  )
}

function Table({ rows, columns }: { rows: Row[]; columns: string[] }): VNode {
  const [shown, more] = usePages(rows, 'row')
  const cellOf = (row: Row, column: string): unknown =>
    Object.hasOwn(row, column) ? (row[column] ?? '') : ''
  const classOf = (column: string): string | undefined =>
    typeof rows[0]?.[column] === 'number' ? 'number' : undefined
  const [sheet, room] = useWidth<HTMLDivElement>()
  const [table, width] = useWidth<HTMLTableElement>()
  return (
    <>
      <div class="sheet" tabIndex={0} ref={sheet}>
        <table ref={table}>
          <thead>
            <tr>
              {columns.map((column) => (
                <th scope="col" class={classOf(column)}>
                  {column}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row) => (
              <tr>
                {columns.map((column) => (
                  <td class={classOf(column)}>
                    <Cell value={cellOf(row, column)} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {width > room && (
        <p class="hint">Scroll sideways for all {count(columns.length, 'column')}.</p>
      )}
      {more}
    </>
  )
}

function List({ items }: { items: unknown[] }): VNode {
  const [shown, more] = usePages(items, 'item')
  return (
    <>
      <div class="sheet" tabIndex={0}>
        <ul>
          {shown.map((item) => (
            <li>
              <Cell value={item} />
            </li>
          ))}
        </ul>
      </div>
      {more}
    </>
  )
}

function Cell({ value }: { value: unknown }): VNode {
  const [isWhole, setWhole] = useState(false)
  const text = plainText(asText(value))
  const isCut = !isWhole && text.length > LONGEST_CELL
  return (
    <div class="cell">
      {isCut ? shorten(text, LONGEST_CELL) : text}
      {isCut && (
        <button type="button" class="link" onClick={() => setWhole(true)}>
          Show all {count(text.length, 'character')}
        </button>
      )}
    </div>
  )
}

/** The items to draw, and a button for more of them. */
function usePages<Item>(items: Item[], noun: string): [Item[], VNode | false] {
  const [limit, setLimit] = useState(PAGE)
  const more = items.length > limit && (
    <button type="button" class="link" onClick={() => setLimit(limit * 4)}>
      Show more than {limit.toLocaleString('en')} of {count(items.length, noun)}
    </button>
  )
  return [items.slice(0, limit), more]
}
