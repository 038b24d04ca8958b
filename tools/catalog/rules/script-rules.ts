import { descriptionSuitsAModel, toolNameIsFree } from './agent-tool.js'
import { hasOneBody, placeholdersAreInputs, variablesHaveNames } from './body.js'
import { choosesOneEnvironment } from './environments.js'
import { examplesFitTheInputs } from './examples.js'
import { aHookCanRunIt } from './git-hooks.js'
import { filtersCanMatch, githubCanRunIt, jobIsSound, schedulesAreCron } from './github.js'
import { sourcesCanMatch, watchGlobsCanMatch } from './globs.js'
import { inlineStepsAreSound, matricesAreSound, stepsHaveOneBody } from './inline-steps.js'
import {
  editorFillsText,
  inputNamesAreLegal,
  limitsAndDefaultsAgree,
  positionalsHaveAnOrder,
  restIsOneList,
} from './inputs.js'
import { cacheNamesInputs, outputSchemaCompiles, restoreHasOutputs } from './output.js'
import {
  callersCanReachIt,
  confirmNamesInputs,
  inRunCanAsk,
  interactiveNeedsATerminal,
  internalHasNoWayIn,
} from './policy.js'
import { versionsAreRanges } from './requires.js'
import type { ScriptRule } from './rule.js'
import { readinessCanBeSeen, serviceFieldsApply } from './service.js'
import { stepsFormAGraph, workflowFieldsApply } from './steps.js'
import { rawOutputIsNotData } from './streams.js'

export const SCRIPT_RULES: readonly ScriptRule[] = [
  hasOneBody,
  placeholdersAreInputs,
  variablesHaveNames,
  inputNamesAreLegal,
  restIsOneList,
  choosesOneEnvironment,
  positionalsHaveAnOrder,
  editorFillsText,
  limitsAndDefaultsAgree,
  examplesFitTheInputs,
  versionsAreRanges,
  outputSchemaCompiles,
  restoreHasOutputs,
  cacheNamesInputs,
  toolNameIsFree,
  descriptionSuitsAModel,
  confirmNamesInputs,
  inRunCanAsk,
  callersCanReachIt,
  interactiveNeedsATerminal,
  internalHasNoWayIn,
  rawOutputIsNotData,
  readinessCanBeSeen,
  serviceFieldsApply,
  watchGlobsCanMatch,
  sourcesCanMatch,
  aHookCanRunIt,
  schedulesAreCron,
  filtersCanMatch,
  githubCanRunIt,
  jobIsSound,
  stepsFormAGraph,
  stepsHaveOneBody,
  inlineStepsAreSound,
  matricesAreSound,
  workflowFieldsApply,
]
