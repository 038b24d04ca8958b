import { defineConfig } from 'vitest/config'
import { AGENT_MARKERS } from './tools/process/agent-shell.js'

const MOCK_MODULES = ['test/state/audit/append.test.ts']
const NEED_A_REGISTRY = [
  'test/e2e/install.test.ts',
  'test/e2e/node-versions.test.ts',
  'test/clients/*.test.ts',
]
/** What is built on the core. These start many more processes for each test. */
const FEATURES = [
  'test/{adopt,api,dsh,e2e,github,surfaces}/**/*.test.ts',
  'test/run/{agent,body,output,scope,services,staged,workflow,wrappers}/**/*.test.ts',
  'test/process/{terminal/*,macos,project-code}.test.ts',
  'test/policy/approval.test.ts',
  'test/run/{environments,in-run,sources}.test.ts',
]
const SLOW = [
  'test/e2e/panel/!(tour).test.ts',
  'test/dsh/tab.test.ts',
  'test/e2e/like-bash/like-bash.test.ts',
  'test/dsh/{chat,latest}.test.ts',
]

export default defineConfig({
  // For tests that import the source: what the build fills in, and where its child programs are.
  define: { BUILD_ID: '"test"' },
  plugins: [
    {
      name: 'use-the-built-programs',
      transform: (code, id) =>
        id.endsWith('/process/installation.ts')
          ? code.replace('import.meta.dirname', JSON.stringify(`${import.meta.dirname}/dist`))
          : undefined,
    },
  ],
  test: {
    exclude: ['**/node_modules/**', 'test/dsh/.node/**', 'test/.programs/**', 'test/.nodes/**'],
    projects: [
      // A process for each file would be a tenth of the whole time.
      {
        extends: true,
        test: {
          name: 'core',
          include: ['test/**/*.test.ts'],
          exclude: [...MOCK_MODULES, ...NEED_A_REGISTRY, ...FEATURES],
          isolate: false,
        },
      },
      {
        extends: true,
        test: {
          name: 'features',
          include: FEATURES,
          exclude: [...NEED_A_REGISTRY, ...SLOW],
          isolate: false,
        },
      },
      { extends: true, test: { name: 'isolated', include: MOCK_MODULES } },
      { extends: true, test: { name: 'install', include: NEED_A_REGISTRY } },
      { extends: true, test: { name: 'slow', include: SLOW } },
    ],
    restoreMocks: true,
    unstubEnvs: true,
    // Most tests start real processes, and a busy machine must not fail them.
    maxWorkers: 3,
    // The tests may themselves run as an action or in an agent's shell, and are part of neither.
    env: {
      OPS_PARENT_RUN: '',
      ...Object.fromEntries(AGENT_MARKERS.map(({ variable }) => [variable, ''])),
    },
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
})
