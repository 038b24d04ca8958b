import type { Notification } from '../../../define/config.js'
import type { Environment } from '../../../process/tree.js'
import type { EventListener } from '../../model/events.js'

/** The webhooks of a call, and how to reach them. */
export interface Audience {
  root: string
  targets: readonly Notification[]
  /** By the name of their variables. */
  urls: Environment
  /** Names the proxy. */
  environment: Environment
  /** Gets the warnings. */
  emit: EventListener | undefined
}
