import { isTool } from '../../catalog/action.js'
import { TOOLS_FOLDER } from '../../catalog/paths.js'
import { jsonFile, type Emitter } from '../generated-file.js'
import { toolSpec } from '../tool-spec.js'

export const emitToolSpecs: Emitter = ({ actions }) =>
  actions
    .filter(isTool)
    .map((action) => jsonFile(`${TOOLS_FOLDER}/${action.toolName}.json`, toolSpec(action)))
