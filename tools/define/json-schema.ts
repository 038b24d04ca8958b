export type JsonSchema = { readonly [keyword: string]: unknown }

/** The values that a literal JSON Schema allows; `unknown` where its keywords do not say. */
export type FromSchema<Schema> = Schema extends { const: infer Value }
  ? Value
  : Schema extends { enum: readonly (infer Value)[] }
    ? Value
    : Schema extends { oneOf: readonly (infer Branch)[] } | { anyOf: readonly (infer Branch)[] }
      ? FromSchema<Branch>
      : Schema extends { type: infer Type }
        ? FromType<Type extends readonly (infer Each)[] ? Each : Type, Schema>
        : unknown

type FromType<Type, Schema> = Type extends keyof Primitives
  ? Primitives[Type]
  : Type extends 'array'
    ? readonly (Schema extends { items: infer Item } ? FromSchema<Item> : unknown)[]
    : Type extends 'object'
      ? Schema extends { properties: infer Properties }
        ? FromProperties<Properties, RequiredKeys<Schema>>
        : object
      : unknown

interface Primitives {
  string: string
  number: number
  integer: number
  boolean: boolean
  null: null
}

type RequiredKeys<Schema> = Schema extends { required: readonly (infer Key)[] } ? Key : never

type FromProperties<Properties, Required> = Flatten<
  { -readonly [Key in keyof Properties & Required]: FromSchema<Properties[Key]> } & {
    -readonly [Key in Exclude<keyof Properties, Required>]?: FromSchema<Properties[Key]>
  }
>

/** Makes an intersection read as one object in an editor. */
export type Flatten<Type> = { [Key in keyof Type]: Type[Key] } & {}
