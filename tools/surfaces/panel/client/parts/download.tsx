import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { FilePiece, FileRequest } from '../../protocol.js'
import { useStore, type Store } from '../state/store.js'

/** A text that the page has, or a file of a run, which the host has. */
export type Source = { name: string; text: string } | Omit<FileRequest, 'offset'>

const EXTENSIONS = { log: 'log', data: 'json' }
/** A browser reads the address some time after the click. */
const KEEP_ADDRESS_MS = 60_000

export function Download({ source, children }: { source: Source; children: string }): VNode {
  const store = useStore()
  const [isBusy, setBusy] = useState(false)
  const download = async (): Promise<void> => {
    setBusy(true)
    await store.attempt(read(store, source).then(save))
    setBusy(false)
  }
  return (
    <button type="button" class="link" disabled={isBusy} onClick={() => void download()}>
      {children}
    </button>
  )
}

async function read(store: Store, source: Source): Promise<File> {
  if ('text' in source) return new File([source.text], source.name)
  const pieces: Blob[] = []
  for (let offset: number | null = 0; offset !== null;) {
    const piece: FilePiece = await store.call('file', { ...source, offset })
    const text = atob(piece.base64)
    pieces.push(new Blob([new Uint8Array(text.length).map((_, at) => text.charCodeAt(at))]))
    offset = piece.next
  }
  return new File(pieces, `${source.runId}.${EXTENSIONS[source.kind]}`)
}

function save(file: File): void {
  const href = URL.createObjectURL(file)
  Object.assign(document.createElement('a'), { href, download: file.name }).click()
  setTimeout(() => URL.revokeObjectURL(href), KEEP_ADDRESS_MS)
}
