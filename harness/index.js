// This package is copied into the Harness home, and outlives the installation that it came from.
// An import that fails stops all of dsh from booting, so the real plugin is loaded under a guard.
import process from 'node:process'

export const name = 'ops'
export const inject = ['tools']

export async function apply(ctx, config) {
  // Such a row only names the package, which is how the web UI finds it.
  if (!config) return
  try {
    const { pin } = config
    const plugin = await import((pin ?? config).module)
    if (pin) plugin.pinAtStart?.(pin.root)
    else await plugin.mount(ctx, config)
  } catch (error) {
    const next =
      error?.code === 'ERR_MODULE_NOT_FOUND'
        ? ' Install ops in the repository, and run ".ops/ops harness install" again.'
        : ''
    process.stderr.write(`ops: no tools are mounted. ${error?.message}${next}\n`)
  }
}
