export { testAction } from './surfaces/testing/test-action.js'
export type {
  AskedQuestion,
  CommandCall,
  CommandReply,
  TestOptions,
  TestRun,
} from './surfaces/testing/types.js'
