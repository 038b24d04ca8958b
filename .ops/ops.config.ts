import { defineConfig } from 'ops-as-code'

export default defineConfig({ stdin: true, startHere: ['build', 'run-tests', 'pre-commit'] })
