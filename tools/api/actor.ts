export { actorInShell, type Actor } from '../policy/lineage.js'
