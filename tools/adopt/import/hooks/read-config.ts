import { readJson, readToml, readYaml } from '../syntaxes.js'
import { readLintStagedModule } from './lint-staged-module.js'

/** These tools take a config in several syntaxes. `.lintstagedrc` is YAML, which includes JSON. */
export function readHookConfig(text: string, path: string): unknown {
  if (/\.jsonc?$/.test(path)) return readJson(text)
  if (/\.[cm]?[jt]s$/.test(path)) return readLintStagedModule(text)
  return path.endsWith('.toml') ? readToml(text) : readYaml(text)
}
