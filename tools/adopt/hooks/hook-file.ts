// The text of a hook, and of the line that chains one from someone else's.
import { posixWord } from '../../base/posix-word.js'
import { LAUNCHER, OPS_FOLDER } from '../../catalog/paths.js'
import type { GitHook } from '../../define/git-hook.js'

/** git starts a hook at the top of the work tree, so one file serves every linked work tree. */
export function hookText(hook: GitHook, prefix: string): string {
  return hookTextWith(shortcut(hook, prefix) + withoutCarriageReturns(hook, prefix), hook, prefix)
}

/** On a branch without .ops/.gitattributes, core.autocrlf gives the launcher CRLF. */
function withoutCarriageReturns(hook: GitHook, prefix: string): string {
  const launcher = `${posixWord(prefix + OPS_FOLDER)}/ops`
  return `[ -f ${launcher} ] && read -r ops_line <${launcher} && [ "\${ops_line%sh?}" != "$ops_line" ] &&
  exec /bin/sh -c "$(command -p tr -d '\\r' <${launcher})" ${hookCommand(hook, prefix)} "$@"
`
}

/** What the launcher would come to for the usual installation, without a second shell. */
function shortcut(hook: GitHook, prefix: string): string {
  const root = `"$PWD"${prefix && `/${posixWord(prefix.slice(0, -1))}`}`
  const bin = `${root}/node_modules/ops-as-code/bin/ops.js`
  return `[ -f ${root}/${LAUNCHER} ] && [ ! -e ${root}/${OPS_FOLDER}/node_modules ] && [ -f ${bin} ] &&
  command -v node >/dev/null && export OPS_ROOT=${root} && exec node ${bin} hooks run ${hook} "$@"
`
}

/** The first release wrote it with no `opening`. */
function hookTextWith(opening: string, hook: GitHook, prefix: string): string {
  const folder = posixWord(prefix + OPS_FOLDER)
  return `#!/bin/sh
# Written by "ops hooks install". "${LAUNCHER} hooks uninstall" removes it.
${opening}[ -f ${folder}/ops ] && exec /bin/sh ${hookCommand(hook, prefix)} "$@"
for file in ${folder}/*; do
  [ -e "$file" ] || continue
  echo 'ops: ${LAUNCHER} is missing, so the ${hook} hook cannot run. Run "ops gen".' >&2
  exit 2
done
echo 'ops: this checkout has no scripts, so the ${hook} hook has nothing to run.' >&2
`
}

/** Once a user adds a command to a hook that ops wrote, the hook counts as the user's. */
export function isOurs(text: string, hook: GitHook, prefix: string): boolean {
  const commands = (script: string): string =>
    script
      .split(/\r?\n/)
      .filter((line) => !/^\s*(#|$)/.test(line))
      .join('\n')
  const earlier = ['', withoutCarriageReturns(hook, prefix)]
  return [hookText(hook, prefix), ...earlier.map((opening) => hookTextWith(opening, hook, prefix))]
    .map(commands)
    .includes(commands(text))
}

export function hookCommand(hook: GitHook, prefix: string): string {
  return `${posixWord(`${prefix.startsWith('-') ? './' : ''}${prefix}${LAUNCHER}`)} hooks run ${hook}`
}
