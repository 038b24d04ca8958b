import { findRoot } from '../catalog/find-root.js'
import { ScriptStore, type SourcePin } from '../catalog/script-store.js'
import { telltaleValues } from '../policy/secret-values.js'
import { withoutSecrets } from '../policy/secrets.js'
import { CacheFiles } from '../state/cache-files.js'
import { tendState } from '../state/folder.js'

/** The scripts of the repository that holds `folder`. They are imported without any secret. */
export function openStoreAt(folder: string, pin?: SourcePin): ScriptStore {
  const root = findRoot(folder)
  tendState(root)
  return new ScriptStore(
    root,
    {
      environmentWithout: (names) => withoutSecrets(process.env, names),
      values: (declared, more) => telltaleValues(root, declared, more),
    },
    pin ? { pin } : { cache: new CacheFiles(root) },
  )
}
