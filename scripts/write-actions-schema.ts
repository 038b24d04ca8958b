import { writeFileSync } from 'node:fs'
import { format, resolveConfig } from 'prettier'
import { actionsSchema } from './actions-schema.js'

const filepath = 'schemas/actions.schema.json'
const style = await resolveConfig(filepath)
writeFileSync(filepath, await format(JSON.stringify(actionsSchema()), { ...style, filepath }))
