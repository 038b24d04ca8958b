import type { Json } from '../base/json.js'

/** The part of JSON Schema that DeepSeek Harness accepts. It throws on any other keyword. */
export interface HarnessSchema {
  title?: string
  description?: string
  type?: 'object' | 'array' | 'string' | 'number' | 'integer' | 'boolean' | 'null'
  oneOf?: HarnessSchema[]
  properties?: Record<string, HarnessSchema>
  required?: string[]
  additionalProperties?: boolean
  items?: HarnessSchema
  enum?: string[]
  default?: Json
}
