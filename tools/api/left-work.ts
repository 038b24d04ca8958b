import { recoverLeftWork, untold } from '../run/staged/left-work.js'

/** Puts back the unstaged work that a killed run left hidden. Gives what to tell the person. */
export async function putBackLeftWork(folder: string): Promise<string[]> {
  return untold(await recoverLeftWork(folder))
}
