/** Abort a call's signal with this as the reason to pass a terminal's signal on. */
export class Interrupt {
  constructor(
    readonly signal: NodeJS.Signals,
    /** Aborts when the person insists, which ends the grace period. */
    readonly force?: AbortSignal,
  ) {}
}
