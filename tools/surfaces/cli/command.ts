import type { InferredOptionTypes, Options } from 'yargs'

export interface Command {
  /** As yargs writes it: the name, of one or two words, then `<required>` and `[optional]` words. */
  usage: string
  describe: string
  flags: Record<string, Options>
  /** Resolves to the exit code. */
  run(options: object): Promise<number>
}

type Words<Usage> = Usage extends `${string} <${infer Name}>${infer Rest}`
  ? Record<Name, string> & Words<Rest>
  : Usage extends `${string} [${infer Name}..]`
    ? Partial<Record<Name, string[]>>
    : Usage extends `${string} [${infer Name}]${infer Rest}`
      ? Partial<Record<Name, string>> & Words<Rest>
      : unknown

/** `load` is called only for the chosen command, so that none slows the start of another. */
export function command<const Usage extends string, const Flags extends Record<string, Options>>(
  usage: Usage,
  describe: string,
  flags: Flags,
  load: () => Promise<
    (options: Words<Usage> & InferredOptionTypes<Flags>) => Promise<number> | number
  >,
): Command {
  return { usage, describe, flags, run: async (options) => (await load())(options as never) }
}

export function nameOf({ usage }: Command): string[] {
  return usage.split(' ').filter((word) => /^\w/.test(word))
}

/** The one with the longest name that `words` start with. */
export function findCommand(commands: readonly Command[], words: string[]): Command | undefined {
  return commands
    .filter((candidate) => nameOf(candidate).every((word, index) => words[index] === word))
    .sort((a, b) => nameOf(a).length - nameOf(b).length)
    .at(-1)
}

/** Does it take the flags of an action's inputs? */
export function takesInputs(command: Command): boolean {
  return ['run', 'watch', 'service start'].includes(nameOf(command).join(' '))
}

export const JSON_FLAG = {
  type: 'boolean',
  describe: 'Print one JSON value',
  default: false,
} as const
