import { isNamed } from '../catalog/secret-names.js'
import type { Config } from '../define/config.js'
import type { Environment } from '../process/tree.js'
import { isPublished } from './published-names.js'

const HARMLESS_NAME = /_(FILE|PATH|DIR|SOCK)$|^GIT_CONFIG_KEY_/
const SECRET_WORD = /^KEY$|(TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIALS|APIKEY)$/
const URL_WITH_PASSWORD = /^[a-z][a-z0-9+.:-]*:\/\/[^\s/:]*:[^\s/]+@/i
/** Azure names true secrets `PRIMARY_KEY`, so the value must read as a column's name too. */
const COLUMN_KEY = /(?:^|_)(?:SORT|PARTITION|PRIMARY|FOREIGN|RANGE|ORDER|GROUP)_KEY$/
const COLUMN = /^(?:[a-z]{1,12}(?:_[a-z]{1,12}|[A-Z][a-z]{1,11}){0,2})$/
/** Likewise, a `PUBLISH_PROFILE` is a document with a password in it. */
const SETTING_NAME =
  /_(?:REGION|ZONE|PROFILE|OUTPUT|PAGER|PORT|ENV|ENVIRONMENT|MODE|VERSION|TIMEOUT|ATTEMPTS|LEVEL|FILE|DIR)$/
const SETTING_VALUE = /^(?:[\w.-]{1,24}|[.~]?(?:\/[\w.-]{1,24})+)$/

/** Most names have none of these, and each call asks about every variable several times. */
const MAY_BE_SECRET = /KEY|TOKEN|SECRET|PASSW|CREDENTIALS|_PWD/

export function looksSecret(name: string, value = ''): boolean {
  const upper = name.toUpperCase()
  if (!MAY_BE_SECRET.test(upper) && !value.includes('@')) return false
  if (HARMLESS_NAME.test(upper) || isPublished(name)) return false
  if (COLUMN_KEY.test(upper) && COLUMN.test(value)) return false
  return (
    upper.split(/[^A-Z0-9]+/).some((word) => SECRET_WORD.test(word)) ||
    upper.endsWith('_PWD') ||
    URL_WITH_PASSWORD.test(value)
  )
}

/** A family such as `AWS_*` also takes in settings, whose masks would blank out ordinary text. */
function isFamilySetting(name: string, value: string, declared: readonly string[]): boolean {
  if (!SETTING_NAME.test(name) || !SETTING_VALUE.test(value) || looksSecret(name, value)) {
    return false
  }
  return !isNamed(
    name,
    declared.filter((written) => !written.endsWith('*')),
  )
}

/** What one action gets of an environment. */
export interface Grant {
  env: Environment
  /** The declared secrets that are set. */
  secrets: Record<string, string>
  withheld: string[]
  missing: string[]
  /** Every value to mask, whether the action gets it or not. */
  masked: string[]
  /** By name: the URLs that ops itself posts to. */
  webhooks: Environment
}

export function grant(
  all: Environment,
  declared: readonly string[],
  { passEnv = [], notify = [] }: Config,
): Grant {
  const result: Grant = {
    env: {},
    secrets: {},
    withheld: [],
    missing: [],
    masked: [],
    webhooks: {},
  }
  for (const [name, value = ''] of Object.entries(all)) {
    const isDeclared = isNamed(name, declared)
    const isWebhook = notify.some(({ urlSecret }) => urlSecret === name)
    const isSecret = value !== '' && (isDeclared || isWebhook || looksSecret(name, value))
    if (isWebhook) result.webhooks[name] = value
    if (isSecret && (isWebhook || !isFamilySetting(name, value, declared))) {
      result.masked.push(value)
    }
    if (isSecret && isDeclared) result.secrets[name] = value
    if (!isSecret || isDeclared || isNamed(name, passEnv)) result.env[name] = value
    else if (!isWebhook) result.withheld.push(name)
  }
  // Empty counts as missing: that is how GitHub hands over a secret that was never set.
  result.missing = declared.filter((name) => !/[?*]$/.test(name) && !all[name])
  return result
}

/** The environment for code that has declared nothing, such as a script that is being imported. */
export function withoutSecrets(all: Environment, declared: readonly string[] = []): Environment {
  const isSecret = (name: string, value?: string): boolean =>
    isNamed(name, declared) && grant({ [name]: value }, declared, {}).masked.length > 0
  const granted = Object.entries(grant(all, [], {}).env)
  return Object.fromEntries(granted.filter(([name, value]) => !isSecret(name, value)))
}
