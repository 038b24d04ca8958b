import { plainText } from './ansi.js'

const FOR_A_MODEL = ' Do not try again unless asked to.'

/** An error's message, for a person. */
export function errorText(message: string): string {
  return plainText(message).replaceAll(FOR_A_MODEL, '')
}
