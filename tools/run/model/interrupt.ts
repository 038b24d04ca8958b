/** Abort a call's signal with this as the reason to pass a terminal's signal on. */
export class Interrupt {
  /** By shape, since each bundle has a copy of this class. */
  static [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === 'object' && value !== null && 'signal' in value && 'force' in value
  }

  constructor(
    readonly signal: NodeJS.Signals,
    /** Aborts when the person insists, which ends the grace period. */
    readonly force?: AbortSignal,
  ) {}
}
