import { command, JSON_FLAG, type Command } from './command.js'
import { OWN_RUN_FLAGS } from './run-arguments.js'

const SERVER_FLAGS = {
  toolset: { type: 'string', describe: 'Only the tools of this toolset' },
  'trust-worktree': { type: 'boolean', describe: 'Run edited scripts without asking first' },
} as const

export const COMMANDS: readonly Command[] = [
  command(
    'init',
    'Set ops up in this repository. Replaces nothing, and installs only if you say so',
    {
      starters: {
        type: 'string',
        array: true,
        describe: 'Starter actions to copy, or "all". Without this, they are listed',
      },
      install: {
        type: 'boolean',
        describe: 'Also install, and run the first action. On a terminal, it asks',
      },
      import: {
        type: 'boolean',
        describe: 'Also import the tasks that the repository has. On a terminal, it asks',
      },
    },
    async () => (await import('./commands/init.js')).init,
  ),
  command(
    'new [id]',
    'Write a new action, from a template or a starter',
    {
      template: {
        choices: ['script', 'command', 'workflow', 'service'],
        describe: 'What kind (script)',
        conflicts: 'from',
      },
      from: { type: 'string', describe: 'The starter to copy. The id defaults to its name' },
      list: { type: 'boolean', describe: 'List the starters' },
    },
    async () => (await import('./commands/new.js')).create,
  ),
  command(
    'gen',
    'Write the generated files from the scripts in .ops/',
    {
      check: { type: 'boolean', describe: 'Write nothing, and fail if a file is stale' },
      watch: {
        type: 'boolean',
        describe: 'Write again whenever a script changes',
        conflicts: 'check',
      },
    },
    async () => (await import('./commands/gen.js')).gen,
  ),
  command(
    'list',
    'List the actions',
    { json: JSON_FLAG },
    async () => (await import('./commands/list.js')).list,
  ),
  command(
    'show <id>',
    'Show one action',
    { json: JSON_FLAG },
    async () => (await import('./commands/show.js')).show,
  ),
  command(
    'run <id>',
    'Run an action, or several in order. With --help, show its inputs',
    OWN_RUN_FLAGS,
    async () => (await import('./commands/run.js')).run,
  ),
  command(
    'watch <id>',
    'Run an action, and again when a file changes. A service restarts. Takes its inputs as "run" does',
    { inputs: OWN_RUN_FLAGS.inputs, yes: OWN_RUN_FLAGS.yes, json: OWN_RUN_FLAGS.json },
    async () => (await import('./commands/watch.js')).watchAction,
  ),
  command(
    'call <tool> [json]',
    'Run a tool as an agent, and print its Result. For json, - means stdin',
    {},
    async () => (await import('./commands/call.js')).call,
  ),
  command(
    'approvals',
    "List the agents' requests that wait for a person",
    { json: JSON_FLAG },
    async () => (await import('./commands/approvals.js')).approvals,
  ),
  command(
    'approve <requestId>',
    "Review an agent's request, and run it here with your credentials",
    {},
    async () => (await import('./commands/approve.js')).approve,
  ),
  command(
    'deny <requestId> [reason]',
    "Refuse an agent's request. The agent gets the reason",
    {},
    async () => (await import('./commands/deny.js')).deny,
  ),
  command(
    'tools',
    'Print the specs of the agent tools as a JSON array',
    {
      format: {
        choices: ['harness', 'mcp', 'openai', 'anthropic'],
        describe: 'Whose shape',
        default: 'harness',
      },
      toolset: SERVER_FLAGS.toolset,
    },
    async () => (await import('./commands/tools.js')).tools,
  ),
  command(
    'mcp',
    'Serve the agent tools to an MCP client, on stdio',
    SERVER_FLAGS,
    async () => (await import('./commands/mcp.js')).mcp,
  ),
  command(
    'mcp install <client>',
    'Add the MCP server to the project config of claude, cursor, vscode, codex, gemini, opencode or copilot',
    {},
    async () => (await import('./commands/mcp-install.js')).mcpInstall,
  ),
  command(
    'harness patch',
    'Print a patch that gives the tools to one start of DeepSeek Harness: dsh --patch <file>',
    SERVER_FLAGS,
    async () => (await import('./commands/harness.js')).patch,
  ),
  command(
    'harness install',
    'Give the tools to DeepSeek Harness for good; with --toolset, as a preset',
    SERVER_FLAGS,
    async () => (await import('./commands/harness.js')).install,
  ),
  command(
    'harness uninstall',
    'Undo "harness install"',
    { toolset: { type: 'string', describe: 'Remove the preset of this toolset' } },
    async () => (await import('./commands/harness.js')).uninstall,
  ),
  command(
    'service start <id>',
    'Start a service, wait until it is ready, and leave it running. Takes the flags of "run"',
    OWN_RUN_FLAGS,
    async () => (await import('./commands/service.js')).start,
  ),
  command(
    'service stop [id]',
    'Stop a service, by its id or its runId',
    { all: { type: 'boolean', describe: 'Stop every service' }, json: JSON_FLAG },
    async () => (await import('./commands/service.js')).stop,
  ),
  command(
    'service restart <id>',
    'Restart a service with the same inputs, by its id or its runId, and wait until it is ready',
    { yes: OWN_RUN_FLAGS.yes, json: JSON_FLAG },
    async () => (await import('./commands/service-restart.js')).restart,
  ),
  command(
    'service list',
    'List the services that are running',
    { json: JSON_FLAG },
    async () => (await import('./commands/service.js')).list,
  ),
  command(
    'hooks install',
    'Have git run the actions that have on.gitHook',
    {},
    async () => (await import('../hooks/install.js')).install,
  ),
  command(
    'hooks uninstall',
    'Remove the git hooks that "hooks install" wrote',
    {},
    async () => (await import('../hooks/install.js')).uninstall,
  ),
  command(
    'hooks run <hook>',
    'Run the actions of a git hook. What follows is passed on as its arguments',
    { 'all-files': OWN_RUN_FLAGS['all-files'] },
    async () => (await import('../hooks/run.js')).run,
  ),
  command(
    'ci <id>',
    'Run an action in a job on GitHub Actions. The generated workflows do this',
    {},
    async () => (await import('../ci/run.js')).ci,
  ),
  command(
    'import [files..]',
    'Write scripts from a Makefile, a justfile, a package.json and the like',
    { json: JSON_FLAG },
    async () => (await import('./commands/import.js')).importFiles,
  ),
  command(
    'vscode install',
    'Add the actions to .vscode/tasks.json',
    {},
    async () => (await import('./commands/vscode-install.js')).vscodeInstall,
  ),
  command(
    'panel',
    'Serve the web panel on this machine, and open it',
    {
      port: { type: 'string', describe: 'The port to listen on (any free one)' },
      open: { type: 'boolean', describe: 'Open a browser; --no-open does not', default: true },
    },
    async () => (await import('./commands/panel.js')).panel,
  ),
  command(
    'diff [base]',
    'Show what has changed in the actions since the merge base, for reviewers',
    {
      format: { choices: ['text', 'markdown', 'json'], describe: 'How to print', default: 'text' },
      comment: {
        type: 'boolean',
        describe: 'Also write the pull request comment and step summary',
      },
      'fail-on': { choices: ['widened', 'breaking'], describe: 'Exit 1 if a change has this mark' },
    },
    async () => (await import('./commands/diff.js')).diff,
  ),
  command(
    'audit [runId]',
    'Show the newest runs, or one run with all that it started',
    {
      action: { type: 'string', describe: 'Only runs of this action' },
      caller: { type: 'string', describe: 'Only runs by cli, hook, ci, panel or agent' },
      environment: { type: 'string', describe: 'Only runs in this environment' },
      failed: { type: 'boolean', describe: 'Only runs that failed or were refused' },
      unfinished: { type: 'boolean', describe: 'Only runs that are going, or never ended' },
      since: { type: 'string', describe: 'From a time: 2h, 7d, 2026-01-31, 2026-01-31T09:30' },
      until: { type: 'string', describe: 'Up to a time, written as for --since' },
      limit: { type: 'string', describe: 'How many runs (20; with --json, all)' },
      run: { type: 'string', describe: 'One run: its id, the start of it, or "last"' },
      remote: { type: 'boolean', describe: 'Also the runs that jobs on GitHub have recorded' },
      json: JSON_FLAG,
    },
    async () => (await import('./commands/audit.js')).audit,
  ),
  command(
    'audit stats',
    'Show counts, failure rates, times and advice for each action',
    { json: JSON_FLAG },
    async () => (await import('./commands/audit-stats.js')).auditStats,
  ),
  command(
    'logs <runId>',
    'Print the log of a run. The start of its id, "last" or the id of an action is enough',
    { follow: { type: 'boolean', alias: 'f', describe: 'Go on printing until the run ends' } },
    async () => (await import('./commands/logs.js')).logs,
  ),
  command(
    'doctor',
    'Check that this machine and this checkout have what the actions need',
    { json: JSON_FLAG },
    async () => (await import('./commands/doctor.js')).doctor,
  ),
  command(
    'completion [shell]',
    'Print the script that makes Tab complete in bash or zsh',
    {},
    async () => (await import('./commands/completion.js')).completion,
  ),
]

/** `ops <id>`. */
export const RUN_BY_ID_ALONE = command(
  'run <id>',
  'Run an action',
  OWN_RUN_FLAGS,
  async () => (await import('./commands/run.js')).runByIdAlone,
)
