// Bundles the package into dist/. Start-up time is the reason: Node spends longer finding and
// reading the many files of yargs or ajv than ops spends on a whole run.
import { createHash } from 'node:crypto'
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { bundleForBrowsers } from './build/browser-bundles.js'
import { writeDeclarations } from './build/declarations.js'
import { licenceNotices } from './build/licence-notices.js'
import { bundleForNode } from './build/node-bundle.js'

const manifest = JSON.parse(readFileSync('package.json', 'utf8')) as { version: string }

rmSync('dist', { recursive: true, force: true })
const [, ...bundled] = await Promise.all([
  writeDeclarations(),
  bundleForNode({ BUILD_ID: sourceHash(), VERSION: manifest.version }),
  bundleForBrowsers(),
])
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', licenceNotices(bundled.flat()))

/** Caches made by one build mean nothing to another. */
function sourceHash(): string {
  const hash = createHash('sha256').update(readFileSync('package.json'))
  const entries = readdirSync('tools', { recursive: true, withFileTypes: true })
  const files = entries
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
  for (const file of files.sort()) hash.update(readFileSync(file))
  return hash.digest('hex')
}
