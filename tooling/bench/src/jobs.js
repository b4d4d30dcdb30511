// @ts-check
// Each job's steps are written once. They are sent as a script, and are also run here, one call of the gateway each.
import { filesystemServer, memoryServer } from '@mcpmoor/testkit/bare'
import { cachedInstall } from '@mcpmoor/testkit/cached-install'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createServer } from 'node:http'
import { delimiter, join } from 'node:path'
import { pathToFileURL } from 'node:url'

/**
 * @typedef {ReturnType<typeof import('./stage.js').createStage>} Stage
 * @typedef {<Value>(args: object) => Promise<Value>} Tool
 * @typedef {(server: string, tool: string) => Tool} ToolFinder
 * @typedef {{ content: string }} FileText
 *
 * @typedef {object} Setting
 * @property {Record<string, object>} servers
 * @property {string} place The folder or page that the steps work on.
 * @property {unknown} answer What the steps have to return.
 *
 * @typedef {object} Job
 * @property {string} label
 * @property {number} [maxTokenShare]
 * @property {{ query: string, limit: number }} search The one search with which both ways begin.
 * @property {(stage: Stage) => Setting | Promise<Setting>} prepare
 * @property {(tool: ToolFinder, place: string) => Promise<unknown>} steps It can use nothing around it.
 */

const PORTS = ['Aberdeen', 'Bergen', 'Cork', 'Dover', 'Esbjerg', 'Falmouth', 'Galway']
/** @type {<Item>(length: number, make: (at: number) => Item) => Item[]} */
const times = (length, make) => Array.from({ length }, (_, at) => make(at))

function chromium() {
  const folders = (process.env.PATH ?? '').split(delimiter)
  const names = ['chromium', 'chromium-browser', 'google-chrome']
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync)
  if (!found) throw new Error('chromium is not on PATH')
  return found
}

/** @type {Job} */
const page = {
  label: 'page to database to memory',
  search: { query: 'navigate to a page, evaluate JavaScript, create a table, write query, create entities', limit: 10 },
  async prepare(stage) {
    const rows = times(40, (at) => `<tr><td>${PORTS[at % 7]} quay ${at}<td>${3 + (at % 9) / 2}`)
    const html = `<!doctype html><title>High water</title><table>${rows.join('')}</table>`
    const site = createServer((_, response) => response.setHeader('content-type', 'text/html').end(html))
    await once(site.listen(0, '127.0.0.1'), 'listening')
    stage.onClear(() => site.close())
    const { port } = /** @type {import('node:net').AddressInfo} */ (site.address())
    const browser = [join(cachedInstall('@playwright/mcp', '0.0.83'), 'cli.js'), '--headless', '--isolated']
    // Chromium refuses to start its sandbox as root.
    browser.push('--executable-path', chromium(), ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []))
    const database = [join(cachedInstall('@xexr/mcp-libsql', '1.1.0'), 'dist', 'index.js')]
    database.push('--url', pathToFileURL(stage.at('tides.db')).href, '--log-mode', 'none')
    return {
      servers: {
        browser: { command: process.execPath, args: browser },
        db: { command: process.execPath, args: database },
        memory: memoryServer(stage.at('memory.jsonl')),
      },
      place: `http://127.0.0.1:${port}/`,
      answer: { inserted: 40, remembered: 40 },
    }
  },
  async steps(tool, url) {
    await tool('browser', 'browser_navigate')({ url })
    const read = `() => [...document.querySelectorAll('tr')].map((row) => [...row.cells].map((cell) => cell.innerText))`
    /** @type {string} */
    const report = await tool('browser', 'browser_evaluate')({ function: read })
    /** @type {string[][]} */
    const rows = JSON.parse(report.split(/^### .*$/m)[1] ?? '')
    await tool('db', 'create-table')({ query: 'CREATE TABLE tides (place TEXT, metres REAL)' })
    const query = `INSERT INTO tides VALUES ${rows.map(() => '(?, ?)').join()}`
    /** @type {string} */
    const written = await tool('db', 'write-query')({ query, parameters: rows.flat() })
    const entity = { name: 'High water', entityType: 'page', observations: rows.map((row) => row.join(': ')) }
    /** @type {{ entities: { observations: string[] }[] }} */
    const { entities } = await tool('memory', 'create_entities')({ entities: [entity] })
    return { inserted: Number(/affected: (\d+)/i.exec(written)?.[1]), remembered: entities[0]?.observations.length }
  },
}

/** @type {Job} */
const filter = {
  label: 'filter over 200 files',
  maxTokenShare: 0.1,
  search: { query: 'list a directory and read multiple files', limit: 5 },
  prepare(stage) {
    const names = times(200, (at) => `invoice-${String(at).padStart(3, '0')}.txt`)
    names.forEach((name, at) => {
      const lines = times(
        20,
        (line) => `${line + 1}. Mooring at ${PORTS[(at + line) % 7]}, ${((at * line) % 14) + 1} nights`,
      )
      stage.write(`invoices/${name}`, `Status: ${at % 25 === 0 ? 'overdue' : 'paid'}\n${lines.join('\n')}\n`)
    })
    const place = stage.at('invoices')
    return { servers: { files: filesystemServer(place) }, place, answer: names.filter((_, at) => at % 25 === 0) }
  },
  async steps(tool, path) {
    /** @type {FileText} */
    const listing = await tool('files', 'list_directory')({ path })
    const names = listing.content.split('\n').map((line) => line.replace('[FILE] ', ''))
    /** @type {FileText} */
    const all = await tool('files', 'read_multiple_files')({ paths: names })
    const texts = all.content.split('\n---\n')
    return names.filter((_, at) => texts[at]?.includes('Status: overdue'))
  },
}

/** @type {Job} */
const joinResults = {
  label: 'join of two 1 MB results',
  maxTokenShare: 0.1,
  search: { query: 'read a text file', limit: 5 },
  prepare(stage) {
    const count = 14_000
    const boats = times(count, (id) => ({
      id,
      name: `Northern Star ${id}`,
      port: PORTS[id % 7],
      metres: 8 + (id % 30),
    }))
    const fees = times(count, (id) => ({ id, boat: (id * 11) % count, euros: 10, kind: 'mooring', day: '2026-05-17' }))
    stage.write('data/boats.json', JSON.stringify(boats))
    stage.write('data/fees.json', JSON.stringify(fees))
    const place = stage.at('data')
    const answer = Object.fromEntries(PORTS.map((port) => [port, (10 * count) / PORTS.length]))
    return { servers: { files: filesystemServer(place) }, place, answer }
  },
  async steps(tool, folder) {
    /** @type {FileText[]} */
    const files = await Promise.all(
      ['boats', 'fees'].map((name) => tool('files', 'read_text_file')({ path: `${folder}/${name}.json` })),
    )
    /** @type {{ id: number, port: string, boat: number, euros: number }[][]} */
    const [boats = [], fees = []] = files.map(({ content }) => JSON.parse(content))
    const ports = new Map(boats.map(({ id, port }) => [id, port]))
    /** @type {Record<string, number>} */
    const totals = {}
    for (const { boat, euros } of fees) {
      const port = ports.get(boat) ?? 'unknown'
      totals[port] = (totals[port] ?? 0) + euros
    }
    return totals
  },
}

export const JOBS = { page, filter, join: joinResults }
