// Whoever can change .ops/ decides what agents and CI may run: give the folder a line in CODEOWNERS.
import { defineConfig } from 'ops-as-code'

export default defineConfig({
  // The action that you call reads your terminal, or what you pipe into ops.
  stdin: true,
  //
  // Dotenv files for every action. A secret in them reaches only the actions that declare it.
  // envFile: ['.env'],
  //
  // Folders to put at the front of PATH.
  // path: ['bin'],
})
