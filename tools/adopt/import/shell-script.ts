// A shell script becomes an action that runs it.
import { join, posix } from 'node:path'
import { parseBash } from '../../process/bash/syntax.js'
import { isExecutable } from '../../process/find-program.js'
import { describeCommand, entryOf, Skip, type Draft, type Entry, type Source } from './entry.js'
import { evaluatesVariables } from './evaluated.js'
import { refuseCallOfOps } from './invocation.js'
import { idFromLabel } from './names.js'
import { signatureOf, withParameters, type Parameter } from './runners/parameters.js'
import { asGlob, requireInside } from './runners/task.js'
import { secretsNamedIn } from './scope.js'

const NO_DESCRIPTION = /^(shellcheck|copyright|spdx|licen[sc]e|usage|author|vim?:|-\*-|\(c\))/i

export function shellScriptEntries(source: Source, root: string): Entry[] {
  requireInside(source)
  const name = posix.basename(source.path)
  const stem = posix.parse(name).name
  return [entryOf(name, () => convert(source, stem, root), stem)]
}

function convert({ path, folder, document }: Source, stem: string, root: string): Draft {
  const saved = String(document)
  const text = saved.replaceAll('\r\n', '\n')
  refuseCallOfOps(text.replace(/^\s*#.*/gm, ''))
  const { commands } = parseBash(text)
  if (commands.every(({ command }) => command.type === 'Function')) {
    throw new Skip('It has no commands but functions. Import a script that calls them.')
  }
  const shebang = /^#!\s*(?:\S*\/env\s+(?:-S\s+)?)?(.*\S)/.exec(text)?.[1]?.split(/\s+/)
  const interpreter = shebang && isExecutable(join(root, path)) ? [] : (shebang ?? ['bash'])
  const words = [...interpreter, `./${path}`]
  const isCode = evaluatesVariables(text)
  const parameters: Parameter[] = [
    { label: 'args', kind: 'extra', description: 'Passed on to the script', list: true, isCode },
  ]
  const { inputs, command, notes } = withParameters({ words }, parameters)
  if (saved !== text) {
    notes.push('Its lines end in CRLF, which a shell cannot run. Save it with LF.')
  }
  const secrets = [...new Set(secretsNamedIn(text))]
  return {
    definition: {
      description: descriptionIn(text) ?? describeCommand(path),
      category: 'Shell scripts',
      sources: [asGlob(path)],
      secrets: secrets.length > 0 ? secrets : undefined,
      stdin: true,
      inputs,
      command,
    },
    signature: signatureOf(parameters).join(' '),
    otherId: idFromLabel(`${folder === '.' ? 'script' : posix.basename(folder)} ${stem}`),
    notes,
  }
}

/** The first paragraph of the comments at its top that says what it does. */
function descriptionIn(text: string): string | undefined {
  const lines = text.replace(/^#!.*/, '').split('\n')
  const end = lines.findIndex((line) => !/^\s*(#|$|set -)/.test(line))
  const paragraphs = lines
    .slice(0, end)
    .filter((line) => !/^#\s*shellcheck /.test(line))
    .map((line) => (/^#.*\p{L}/u.test(line) ? line.replace(/^[#\s]+/, '').trim() : ''))
    .join('\n')
    .split(/\n\n+/)
  return paragraphs
    .map((each) =>
      each
        .trim()
        .replace(/\nusage:[^]*/i, '')
        .replaceAll('\n', ' '),
    )
    .find((each) => each && !NO_DESCRIPTION.test(each) && !/\b(licen[sc]e|warrant)/i.test(each))
}
