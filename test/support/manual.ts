import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import MarkdownIt from 'markdown-it'
import { repository } from './project.js'

export const PAGES = ['README.md', 'CONTRIBUTING.md'].concat(
  readdirSync(join(repository, 'docs')).flatMap((name) =>
    /\.md$/.test(name) ? `docs/${name}` : [],
  ),
)

export function tokensOf(page: string) {
  return new MarkdownIt().parse(readFileSync(join(repository, page), 'utf8'), {})
}

/** The code blocks of one language. `file` is set where the first line names one. */
export function examplesIn(page: string, language: string) {
  return tokensOf(page)
    .filter(({ type, info }) => type === 'fence' && info === language)
    .map(({ content }) => ({ code: content, file: /^\/\/ (\.ops\/\S+)\n/.exec(content)?.[1] }))
}
