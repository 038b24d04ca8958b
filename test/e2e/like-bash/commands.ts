import type { Files } from '../../support/project.js'

export interface Command {
  /** A string is for bash, and a list is a program with its arguments. */
  command: string | string[]
  /** What a person types, as tmux names the keys, once the screen ends with a question mark. */
  keys?: string[]
  /** It needs `/dev/tty`, which the other settings lack. */
  isForTerminal?: boolean
}

const TWO_LINES = ['pear', 'Enter', 'apple', 'Enter', 'C-d']
const reading = (command: string): Command => ({
  command: `echo 'Input?'; ${command}`,
  keys: TWO_LINES,
})
const asking = (command: string, ...keys: string[]): Command => ({
  command,
  keys,
  isForTerminal: true,
})

/** What each command finds in its folder. */
export const FIXTURES: Files = {
  'fruit.txt': 'pear 3\napple 12\nfig 7\napple 1\n',
  'other.txt': 'pear 3\nplum 12\nfig 7\n',
  'dos.csv': '\ufeffname,size\r\n"a, b",1\r\n',
  'with space/ünï 文.txt': 'héllo 世界 🎉\n',
  'data.json': '{"name":"demo","items":[1,2,3]}\n',
  'tool.sh': 'echo "tool got $# arguments: $*"\nexit "${1:-0}"\n',
}

/** What is piped or redirected into each command: more than a pipe holds, and not all text. */
export const INPUT = Buffer.concat([
  Buffer.from('pear\napple\n'),
  Buffer.from(Array.from({ length: 100_000 }, (_, index) => (index * 7) % 256)),
])

const TABLE: Record<string, Command['command'] | Command> = {
  // Text
  silent: 'true',
  echo: 'echo hello',
  unfinished: 'printf "no line end"',
  blanks: 'printf "\\n\\n  a\\tb  \\n\\n"',
  unicode: 'cat with\\ space/*',
  'dos-text': 'cat dos.csv',
  'long-line': 'printf "%05000d\\n" 7',
  'many-lines': 'seq 30000',
  colours: 'printf "\\033[1;31mred\\033[0m plain \\033[38;5;33mblue\\033[0m\\n"',
  progress: 'for n in 10 50 100; do printf "\\r%3d%%" $n; sleep 0.02; done; echo',
  redraw: 'printf "one\\ntwo\\n\\033[2A\\033[Kfirst\\n\\033[Ksecond\\n"',
  'hash-and-id': 'sha256sum fruit.txt; echo 123e4567-e89b-12d3-a456-426614174000',
  'workflow-command': 'echo "::error::just text"; echo "100% %s \\\\n"',

  // Usual tools
  ls: 'ls',
  'ls-colour': ['ls', '--color=auto', '-F'],
  grep: 'grep --color=auto -n apple fruit.txt',
  sed: 'sed -i.bak s/apple/quince/ fruit.txt && cat fruit.txt',
  awk: "awk '{ sum[$1] += $2 } END { for (k in sum) print k, sum[k] }' fruit.txt | sort",
  count: 'cut -d" " -f1 fruit.txt | sort | uniq -c | sort -rn',
  find: 'find . -name "*.txt" -print0 | sort -z | xargs -0 wc -c',
  tar: 'mkdir copy && tar cf - *.txt with\\ space | tar xf - -C copy',
  gzip: 'gzip -nc fruit.txt > fruit.gz; gzip -dc < fruit.gz',
  binary: 'if test -t 1; then od -c dos.csv; else seq 5000 | gzip -n; fi',
  modes: 'umask; touch new; mkdir -p a/b; chmod +x tool.sh; ln -s fruit.txt link; rm other.txt',
  'git-diff': 'git --no-pager diff --no-index fruit.txt other.txt',
  node: ['node', '-p', 'require("./data.json")'],
  'node-exit': 'node -e "console.log(\'line\\n\'.repeat(2000)); process.exit(4)"',
  python: ['python3', '-m', 'json.tool', 'data.json'],
  perl: ['perl', '-ne', 'print if /^a/', 'fruit.txt'],
  arguments: ['printf', '[%s]\\n', '', 'a b', '*', '$HOME', "it's", '--'],

  // The shell
  quoting: `x='a  b'; echo $x "$x" '$x' \${x/a/c} $((6 * 7)) {1..3} ~ *.txt`,
  heredoc: 'cat <<END | tee note\nin $(basename "$PWD")\n\t`echo tab`\nEND',
  functions: 'f() { local n=$1; return $n; }; f 3 || echo "gave $?"; a=(x "y z"); echo ${#a[@]}',
  substitution: 'comm -12 <(sort fruit.txt) <(sort other.txt)',
  'read-loop': 'sort fruit.txt | while read -r name n; do echo "$n $name"; done',
  background: '(sleep 0.05; echo late) & echo early; wait $!',
  trap: 'trap "echo cleaned; touch cleaned" EXIT; echo working; exit 5',
  'own-signal': 'trap "echo caught" USR1 INT; kill -USR1 $$; kill -INT $$; echo after',
  exec: 'exec sh tool.sh 0 "a b"',
  folder: 'pwd; cd with\\ space; pwd -P; echo "$LANG $HOME"; ulimit -n >/dev/null',
  pipestatus: 'if false | true; then :; fi; true | cat; echo "${PIPESTATUS[@]}"',
  descriptors:
    'exec 3>three; echo kept >&3; for n in 4 5 6; do (: >&$n) 2>/dev/null || echo $n; done',

  // Streams
  stderr: 'echo warning >&2',
  order: 'for n in $(seq 40); do echo out $n; echo err $n >&2; done',
  'by-name': 'echo out >> /dev/stdout; echo err >> /dev/stderr',
  swapped: '{ echo out; echo err >&2; } 3>&1 1>&2 2>&3',
  'closed-early': 'echo last; exec >&- 2>&-; sleep 0.05; touch after',
  head: 'yes | head -3; seq 100000 | head -1',
  'is-terminal': 'for fd in 0 1 2; do if test -t $fd; then echo "$fd is"; fi; done',
  'stdin-sum': reading('cksum'),
  'stdin-copy': reading('cat > copy'),
  'stdin-by-name': reading('cksum /dev/stdin'),
  'stdin-in-turns': reading('read -r first || true; rest=$(wc -c); echo "$first, then $rest"'),
  'stdin-node': {
    command: ['node', '-p', 'console.log("Input?"), require("fs").readFileSync(0).length'],
    keys: TWO_LINES,
  },

  // Failures
  exit: 'echo before; exit 42',
  'no-match': 'grep -q banana fruit.txt',
  'no-file': 'cat missing.txt',
  'no-program': 'no-such-program',
  'not-executable': './fruit.txt',
  syntax: ['bash', '-c', 'if then'],
  diff: ['diff', '-u', 'fruit.txt', 'other.txt', '--label', 'a', '--label', 'b'],
  traceback: ['python3', '-c', 'raise ValueError("bad")'],
  'last-part': 'cat fruit.txt | grep -c banana',
  handled: 'sh tool.sh 3 || echo "handled $?"; ! grep -q banana fruit.txt',

  // A person at the terminal
  size: { command: 'stty size; tput cols; echo $TERM', isForTerminal: true },
  prompt: asking('read -rp "Name? " name; echo "hello $name"', 'Adx', 'BSpace', 'a', 'Enter'),
  'no-echo': asking('read -rsp "Word? " word </dev/tty; echo "${#word}"', 'quiet', 'Enter'),
  'one-key': asking('read -rn1 -p "Sure? " key; echo " got $key"', 'y'),
  'rm-asks': asking('rm -i fruit.txt', 'y', 'Enter'),
  'python-input': asking(`python3 -c 'print(input("Größe? ")[::-1])'`, 'añ文', 'Enter'),
}

export const COMMANDS: Record<string, Command> = Object.fromEntries(
  Object.entries(TABLE).map(([name, entry]) => [
    name,
    typeof entry === 'string' || Array.isArray(entry) ? { command: entry } : entry,
  ]),
)
