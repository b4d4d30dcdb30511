import { ROOT } from '@mcpmoor/testkit/workspace'
import { marked } from 'marked'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** Every token of a Markdown file, nested ones included, in the order of the text. */
export function tokensOf(file) {
  const tokens = []
  marked.walkTokens(marked.lexer(readFileSync(file, 'utf8')), (token) => void tokens.push(token))
  return tokens
}

/** The repository's Markdown files, from its top folder. Changelogs tell of the past, and are left out. */
export function pages(folder = '') {
  return readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = folder ? `${folder}/${entry.name}` : entry.name
    if (/^(\.|node_modules$|dist$|CHANGELOG\.md$)/.test(entry.name)) return []
    return entry.isDirectory() ? pages(path) : path.endsWith('.md') ? [path] : []
  })
}
