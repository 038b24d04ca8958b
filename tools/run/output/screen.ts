import type { Redactor } from '../../policy/redaction/redactor.js'
import type { EventListener } from '../model/events.js'

/** What a process does on `/dev/tty`, apart from its stdout and stderr. It is masked, and not logged. */
export class Screen {
  private stream: ReturnType<Redactor['stream']> | undefined

  constructor(
    private readonly redactor: Redactor,
    private readonly emit: EventListener,
  ) {}

  write(raw: Buffer): void {
    this.stream ??= this.redactor.stream((chunk) => void this.emit({ type: 'screen', chunk }))
    this.stream.write(raw)
  }

  noteKeyboard(isTaken: boolean): void {
    void this.emit({ type: 'keyboard', isTaken })
  }

  end(): void {
    this.stream?.end()
    this.stream = undefined
  }
}
