import { join } from 'node:path'
import { tokensOf } from './markdown.js'

/** The first `js` block in the README of a package that has a `text` block after it, which is what it prints. */
export function readmeExample(folder) {
  const file = join(folder, 'README.md')
  const blocks = tokensOf(file).filter(({ type }) => type === 'code')
  const at = blocks.findIndex(({ lang }, index) => lang === 'js' && blocks[index + 1]?.lang === 'text')
  if (at < 0) throw new Error(`${file} needs a js block followed by a text block`)
  return { code: `${blocks[at].text}\n`, output: `${blocks[at + 1].text}\n` }
}
