// A tool spec in the shape that each consumer takes.
import type { Effect } from '../define/action.js'
import type { HarnessSchema } from './harness-schema.js'
import { asSentence, type ToolSpec } from './tool-spec.js'

export interface DescribedTool {
  spec: ToolSpec
  title: string
  effect: Effect
}

type ObjectSchema = { type: 'object' }

export interface McpTool {
  name: string
  title: string
  description: string
  inputSchema: ObjectSchema
  outputSchema: ObjectSchema
  annotations: { title: string; readOnlyHint: boolean; destructiveHint: boolean }
}

export function mcpTool({ spec, title, effect }: DescribedTool): McpTool {
  return {
    name: spec.name,
    title,
    description: spec.description,
    inputSchema: { ...withDefaultsInWords(spec.parameters), type: 'object' },
    outputSchema: { ...spec.output, type: 'object' },
    // Left out, destructiveHint counts as true. Older clients read the title only from here.
    annotations: {
      title,
      readOnlyHint: effect === 'read',
      destructiveHint: effect === 'destructive',
    },
  }
}

/** Codex drops the keyword `default`, so its model learns one only from the description. */
function withDefaultsInWords(parameters: HarnessSchema): HarnessSchema {
  const properties = Object.entries(parameters.properties ?? {}).map(([name, schema]) => {
    if (schema.default === undefined) return [name, schema] as const
    const sentence = asSentence(schema.description ?? '')
    const description = `${sentence} Default: ${JSON.stringify(schema.default)}.`
    return [name, { ...schema, description }] as const
  })
  return { ...parameters, properties: Object.fromEntries(properties) }
}

/** For Chat Completions. Strict mode has no optional parameters, so it is turned off by name. */
function openAiTool({ spec: { name, description, parameters } }: DescribedTool): object {
  return { type: 'function', function: { name, description, parameters, strict: false } }
}

function anthropicTool({ spec: { name, description, parameters } }: DescribedTool): object {
  return { name, description, input_schema: parameters }
}

export const TOOL_FORMATS = {
  harness: ({ spec }: DescribedTool): ToolSpec => spec,
  mcp: mcpTool,
  openai: openAiTool,
  anthropic: anthropicTool,
}

export type ToolFormat = keyof typeof TOOL_FORMATS
