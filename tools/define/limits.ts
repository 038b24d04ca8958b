const MEGABYTE = 1024 * 1024

/** The stated limits. Past one of them ops refuses quickly, with `LIMIT_EXCEEDED`. */
export const LIMITS = {
  scripts: 10_000,
  scriptBytes: MEGABYTE,
  inputsBytes: MEGABYTE,
  /** Linux holds at most this much in one argument or variable, its final NUL included. */
  argumentBytes: 128 * 1024,
  dataBytes: 10 * MEGABYTE,
  importBytes: 5 * MEGABYTE,
  /** Runs of one step. */
  matrixRuns: 1000,
  nestedCalls: 16,
  /** A question with its details. */
  questionBytes: 5 * MEGABYTE,
  /** Agents' requests that wait in one checkout, and how long each lasts. */
  requests: 20,
  requestMs: 3_600_000,
  /** The changes of code that a person is shown for one request. */
  requestDiffBytes: MEGABYTE,
  reasonLength: 2000,
} as const
