import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { packageFolderIn } from '../../../adopt/find-dsh.js'
import { distFile, distUrl } from '../../../process/installation.js'
import type { PluginConfig } from '../config.js'

export const PACKAGE_NAME = 'ops-as-code-harness'

const PACKAGE_FOLDER = distFile('../harness')

export const PACKAGE_ENTRY = join(PACKAGE_FOLDER, 'index.js')

export interface AnyRow {
  id: string
  name: string
  config?: object
}

export interface Row extends AnyRow {
  config: PluginConfig
}

/** The web UI finds a package's tab only through a patch's row, and a preset is no patch. */
export const TAB_ROW = { id: 'ops-tab', name: PACKAGE_NAME }

export function pinRowId(toolset: string): string {
  return `ops-pin-${toolset}`
}

/** dsh mounts a preset at its first use. This row of the home patch pins its scripts at the start. */
export function pinRow(toolset: string, { module, root }: PluginConfig): AnyRow {
  return { id: pinRowId(toolset), name: PACKAGE_NAME, config: { pin: { module, root } } }
}

export function pluginRow(options: Omit<PluginConfig, 'module'>): Row {
  const module = `${distUrl()}harness.js`
  return { id: 'ops', name: PACKAGE_NAME, config: { module, ...options } }
}

/**
 * Copies the package into the home. A link would dangle once the repository is gone, and dsh would
 * no longer boot.
 */
export function placePackage(home: string): void {
  cpSync(PACKAGE_FOLDER, packageFolderIn(home, PACKAGE_NAME), { recursive: true })
}
