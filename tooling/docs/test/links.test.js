import { ROOT } from '@mcpmoor/testkit/workspace'
import Slugger from 'github-slugger'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { pages, tokensOf } from '../src/markdown.js'

const plain = ({ tokens, text }) => (tokens ? tokens.map(plain).join('') : text)

function anchors(file) {
  const slugger = new Slugger()
  return tokensOf(file).flatMap((token) => (token.type === 'heading' ? [slugger.slug(plain(token))] : []))
}

function resolves(href, from) {
  const url = new URL(href, pathToFileURL(from))
  if (url.protocol !== 'file:') return true
  const file = fileURLToPath(url)
  return (
    existsSync(file) && (!url.hash || !file.endsWith('.md') || anchors(file).includes(decodeURI(url.hash.slice(1))))
  )
}

test.each(pages())('every relative link in %s leads to a file and heading', (page) => {
  const file = join(ROOT, page)
  const links = tokensOf(file).flatMap(({ type, href }) => (type === 'link' || type === 'image' ? [href] : []))
  expect(links.filter((href) => !resolves(href, file))).toEqual([])
})

test('a link to a missing file or heading is caught', () => {
  const links = ['commands.md#add', 'commands.md#subtract', 'nothing.md', '#nothing']
  expect(links.map((href) => resolves(href, join(ROOT, 'docs', 'commands.md')))).toEqual([true, false, false, false])
})
