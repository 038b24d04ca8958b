import { existsSync } from 'node:fs'
import { findDsh, harnessHome, versionWarning, type Dsh } from '../../../adopt/find-dsh.js'
import { codeOf, messageOf } from '../../../base/errors.js'
import { quote } from '../../../base/text.js'
import { visible } from '../../../base/visible.js'
import { isTool } from '../../../catalog/action.js'
import { readGeneratedCatalog } from '../../../catalog/generated-catalog.js'
import { ID_PATTERN } from '../../../catalog/names.js'
import { findToolset } from '../../../catalog/toolsets.js'
import { Failure } from '../../../define/failure.js'
import { addToHomePatch, homePatchOf, removeFromHomePatch } from '../../harness/mount/home-patch.js'
import { patchText } from '../../harness/mount/patch.js'
import { placePackage, pluginRow, type Row } from '../../harness/mount/plugin-package.js'
import { addPreset, presetFolderOf, removePreset } from '../../harness/mount/preset.js'
import { openStore } from '../open-store.js'
import { complain, print } from '../output.js'
import { UsageError } from '../usage-error.js'

interface Options {
  toolset: string | undefined
  'trust-worktree': boolean | undefined
}

interface Mounting {
  home: string
  row: Row
  dsh: Dsh | undefined
  toolset: { name: string; description: string } | undefined
}

export function patch(options: Options): number {
  const { home, row } = prepare(options)
  let withName = Boolean(process.env.DSH_HOME) || existsSync(home)
  try {
    if (withName) placePackage(home)
  } catch {
    withName = false // The tools need nothing in the home.
  }
  print(patchText(row, { withName }))
  return 0
}

export function install(options: Options): number {
  const { home, row, dsh, toolset } = prepare(options)
  const before = inHome(() =>
    toolset ? addPreset(home, row, toolset, dsh) : addToHomePatch(home, row),
  )
  const { root } = row.config
  print(visible(`Mounted the tools of ${root} in ${placeOf(home, toolset?.name)}.`))
  if (before !== undefined && before !== root) print(visible(`They replace those of ${before}.`))
  if (toolset) print(`In "dsh web", choose the preset "ops: ${toolset.name}".`)
  print(`To undo this: .ops/ops harness uninstall${toolset ? ` --toolset ${toolset.name}` : ''}`)
  return 0
}

/** Needs no repository: the one that was mounted may be gone. */
export function uninstall({ toolset }: Pick<Options, 'toolset'>): number {
  if (toolset !== undefined && !ID_PATTERN.test(toolset)) {
    throw new UsageError(`${quote(toolset)} is not a toolset's name, such as "release".`)
  }
  const home = harnessHome()
  const preset = toolset ? inHome(() => removePreset(home, toolset)) : undefined
  const removed = preset ? preset !== 'absent' : inHome(() => removeFromHomePatch(home))
  const place = placeOf(home, toolset)
  print(visible(removed ? `Removed ops from ${place}.` : `ops is not mounted in ${place}.`))
  if (preset === 'kept') {
    print(
      'The preset stays, without ops, so that its conversations still open and it can remain the ' +
        'default. Once you need neither, delete it in the settings of dsh.',
    )
  }
  return 0
}

function prepare({ toolset: name, 'trust-worktree': trustWorktree }: Options): Mounting {
  const { root } = openStore()
  const catalog = readGeneratedCatalog(root)
  const toolset =
    name === undefined ? undefined : { name, description: findToolset(catalog, name).description }
  if (!catalog.actions.some(isTool)) {
    complain(
      'There are no agent tools yet. Set agentTool: true in a script, and run ".ops/ops gen".',
    )
  }

  const home = harnessHome()
  const dsh = findDsh(home, root)
  const warning = versionWarning(dsh)
  if (warning) complain(warning)
  return { home, dsh, toolset, row: pluginRow({ root, toolset: name, trustWorktree }) }
}

function placeOf(home: string, toolset: string | undefined): string {
  return toolset ? presetFolderOf(home, toolset) : homePatchOf(home)
}

function inHome<Value>(edit: () => Value): Value {
  try {
    return edit()
  } catch (error) {
    if (error instanceof Failure || !codeOf(error)) throw error
    throw new Failure(
      'UNAVAILABLE',
      `The Harness home cannot be changed (${messageOf(error)}). Check DSH_HOME and its permissions.`,
    )
  }
}
