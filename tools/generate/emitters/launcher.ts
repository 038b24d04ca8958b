import { LAUNCHER, OPS_FOLDER } from '../../catalog/paths.js'
import { NOTICE, SIGNATURE, type Emitter } from '../generated-file.js'
import { PACKAGE_MANAGERS } from '../package-managers.js'

/** `program:lockfile`, the weakest claim first, since the launcher keeps the last that it finds. */
const LOCKFILE_PAIRS = Object.values(PACKAGE_MANAGERS)
  .toReversed()
  .flatMap(({ program, lockfiles }) => lockfiles.map((file) => `${program}:${file}`))

// The launcher is POSIX sh. For speed it starts no program but node, unless it must follow a link or
// finds no installation.
const SCRIPT = `#!/bin/sh
# ${NOTICE}
# Starts this repository's installation of ops. It never downloads anything.
# Every variable starts with ops_, so that none of the caller's is overwritten.

fail() {
  printf '%s\\n' "$@" >&2
  exit 2
}

# Sets ops_folder to the folder that really holds the file $1.
find_folder() {
  case $1 in /*) ops_file=$1 ;; *) ops_file=./$1 ;; esac
  while [ -L "$ops_file" ]; do
    ops_link=$(readlink "$ops_file" 2>/dev/null || command -p readlink "$ops_file") || return
    case $ops_link in /*) ops_file=$ops_link ;; *) ops_file=\${ops_file%/*}/$ops_link ;; esac
  done
  ops_folder=\${ops_file%/*}
}

# Tries the function $1 on .ops/, the root and each folder above it.
search_upwards() {
  "$1" "$ops_root/.ops" && return
  ops_parent=\${ops_root%/}
  until "$1" "$ops_parent"; do
    [ -n "$ops_parent" ] || return 1
    ops_parent=\${ops_parent%/*}
  done
}

use_installed() {
  ops_bin=$1/node_modules/ops-as-code/bin/ops.js
  [ -f "$ops_bin" ]
}

# Other packages have a command called ops. Only this one has dist/ops-cli.cjs.
use_package() {
  ops_bin=$1/bin/ops.js
  [ -f "$ops_bin" ] && [ -f "$1/dist/ops-cli.cjs" ]
}

use_renamed() {
  if [ -L "$1/node_modules/.bin/ops" ]; then
    find_folder "$1/node_modules/.bin/ops" && use_package "$ops_folder/.."
    return
  fi
  # pnpm writes a script there, not a link.
  [ -f "$1/node_modules/.bin/ops" ] || return
  for ops_package in "$1"/node_modules/* "$1"/node_modules/@*/*; do
    use_package "$ops_package" && return
  done
  return 1
}

# Prints what the package.json files and lockfiles of the folder $1 say about ops itself.
wanted_version() {
  for ops_project in "$1" "$1/.ops"; do
    grep -o '"ops-as-code": *"[^"]*"' "$ops_project/package.json"
    grep -A3 '"node_modules/ops-as-code"' "$ops_project/package-lock.json"
    grep -A2 '^"*ops-as-code@' "$ops_project/yarn.lock"
    grep -ho 'ops-as-code@[^ ]*' "$ops_project/pnpm-lock.yaml" "$ops_project/bun.lock"
  done 2>/dev/null | tr -d ' \\r'
}

# A new linked work tree borrows the packages of the main checkout, if both want the same ops.
use_main_checkout() {
  ops_main=$(
    exec 2>/dev/null
    unset GIT_DIR GIT_WORK_TREE
    cd "$ops_root" && ops_prefix=$(git rev-parse --show-prefix) &&
      CDPATH='' cd -P "$(git rev-parse --git-common-dir)/../$ops_prefix" && pwd
  ) || return
  use_installed "$ops_main/.ops" || use_installed "$ops_main" || return
  if [ "$(wanted_version "$ops_root")" != "$(wanted_version "$ops_main")" ]; then
    echo "ops: this work tree asks for another version of ops than $ops_main has." >&2
    return 1
  fi
  export PATH="$ops_main/node_modules/.bin\${PATH:+:$PATH}"
}

# Sets ops_newest to the folder with the highest major version, of those like .../v22.1.0/bin.
find_newest() {
  ops_newest='' ops_highest=0
  for ops_folder; do
    ops_major=\${ops_folder##*/v}
    ops_major=\${ops_major%%.*}
    if [ -x "$ops_folder/node" ] && [ "$ops_major" -ge "$ops_highest" ] 2>/dev/null; then
      ops_newest=$ops_folder ops_highest=$ops_major
    fi
  done
}

# A git GUI or an editor may start this with a bare PATH. Scripts need node on theirs too.
add_node_to_path() {
  ops_data=\${XDG_DATA_HOME:-$HOME/.local/share}
  find_newest "\${NVM_DIR:-$HOME/.nvm}"/versions/node/v*/bin
  for ops_folder in \\
    "\${VOLTA_HOME:-$HOME/.volta}/bin" \\
    "$ops_newest" \\
    "\${FNM_DIR:-$ops_data/fnm}/aliases/default/bin" \\
    "$HOME/.fnm/aliases/default/bin" \\
    "$HOME/Library/Application Support/fnm/aliases/default/bin" \\
    "\${MISE_DATA_DIR:-$ops_data/mise}/shims" \\
    "\${ASDF_DATA_DIR:-$HOME/.asdf}/shims" \\
    /opt/homebrew/bin /usr/local/bin /home/linuxbrew/.linuxbrew/bin /usr/bin; do
    if [ -n "$ops_folder" ] && [ -x "$ops_folder/node" ]; then
      export PATH="\${PATH:+$PATH:}$ops_folder"
      return
    fi
  done
  return 1
}

lists_ops() {
  [ -f "$1/package.json" ] || return
  while read -r ops_line || [ -n "$ops_line" ]; do
    case $ops_line in *'"ops-as-code"'*) return ;; esac
  done <"$1/package.json"
  return 1
}

how_to_install() {
  if lists_ops "$ops_root/.ops"; then
    echo 'Run "npm install --prefix .ops" there.'
  elif [ ! -f "$ops_root/package.json" ]; then
    echo 'Run this there: npm install --prefix .ops --save-dev <git URL or tarball of ops-as-code>'
  else
    ops_manager=npm
    for ops_pair in ${LOCKFILE_PAIRS.join(' ')}; do
      [ ! -f "$ops_root/\${ops_pair#*:}" ] || ops_manager=\${ops_pair%:*}
    done
    echo "Run \\"$ops_manager install\\" there."
    lists_ops "$ops_root" ||
      echo "If no package.json lists it yet: $ops_manager add -D <git URL or tarball of ops-as-code>"
  fi
}

find_folder "$0" || fail "ops: cannot follow the link $0."
# By name where possible: if .ops is itself a link, its ".." is not the repository.
case $ops_folder in */.ops) ops_root=\${ops_folder%.ops} ;; *) ops_root=$ops_folder/.. ;; esac
ops_root=$(CDPATH='' cd -P "$ops_root" && pwd) || fail "ops: cannot find the repository of $0."

search_upwards use_installed || use_package "$ops_root" || search_upwards use_renamed ||
  use_main_checkout || fail \\
  "ops: ops-as-code is not installed in $ops_root." \\
  "$(how_to_install)"

command -v node >/dev/null 2>&1 || add_node_to_path || fail \\
  'ops: Node.js was not found. Install 20.19 or later from https://nodejs.org, or add it to PATH.'

export OPS_ROOT="$ops_root"
exec node "$ops_bin" "$@"
`

const ATTRIBUTES = `# ${NOTICE}
# No shell can run the launcher with CRLF, which core.autocrlf would give it.
/ops text eol=lf
`

export const emitLauncher: Emitter = () => [
  { path: LAUNCHER, content: SCRIPT, executable: true, signature: SIGNATURE },
  {
    path: `${OPS_FOLDER}/.gitattributes`,
    content: ATTRIBUTES,
    signature: SIGNATURE,
    optional: true,
  },
]
