// Draws docs/panel.svg from the real panel, which runs in tmux and in a temporary home.
import { everythingServer, filesystemServer, memoryServer, remoteServer, sandbox } from '@mcpmoor/testkit/bare'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { inTmux } from './test/tmux.js'

const [COLUMNS, ROWS] = [80, 18]
const [CELL_WIDTH, CELL_HEIGHT, MARGIN] = [9, 20, 16]
const [PAPER, INK, DIM] = ['#161b22', '#e6edf3', '#8b949e']
const COLOURS = { 31: '#ff7b72', 32: '#56d364', 33: '#e3b341', 36: '#58c4dc' }
const FONTS = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace"

/** The runs of one style in tmux's capture. Every character on this screen is one column wide. */
function* runsOf(capture) {
  let style = {}
  for (const [row, line] of capture.split('\n').entries()) {
    let column = 0
    for (const part of line.split('\x1b')) {
      const [, codes, text] = /^(?:\[([\d;]*)m)?(.*)/.exec(part)
      for (const code of codes?.split(';').map(Number) ?? []) {
        const flag = { 1: 'bold', 2: 'dim', 7: 'inverse' }[code]
        if (code === 0) style = {}
        else if (flag) style = { ...style, [flag]: true }
        else if (code >= 30 && code <= 39) style = { ...style, colour: COLOURS[code] }
      }
      if (text) yield { ...style, row, column, text }
      column += text.length
    }
  }
}

function shapes({ row, column, text, bold, dim, inverse, colour }) {
  const x = (offset) => MARGIN + (column + offset) * CELL_WIDTH
  const y = MARGIN + row * CELL_HEIGHT
  const fill = inverse ? PAPER : (colour ?? (dim ? DIM : INK))
  const box = (from, length, top, height, fill) =>
    `<rect x="${x(from)}" y="${y + top}" width="${length * CELL_WIDTH}" height="${height}" fill="${fill}"/>`
  // Each word is placed by itself, so the columns hold in whatever font a reader has.
  const words = [...text.matchAll(/─+|\S+/g)].map(({ 0: word, index }) => {
    if (word.startsWith('─')) return box(index, word.length, CELL_HEIGHT / 2, 1, '#3d444d')
    // Few monospaced fonts have this sign.
    if (word === '⏸') return box(index + 0.1, 0.3, 5, 10, fill) + box(index + 0.6, 0.3, 5, 10, fill)
    const escaped = word.replaceAll('&', '&amp;').replaceAll('<', '&lt;')
    return `<text x="${x(index)}" y="${y + 15}" fill="${fill}"${bold ? ' font-weight="bold"' : ''}>${escaped}</text>`
  })
  return [...(inverse ? [box(0, text.length, 0, CELL_HEIGHT, INK)] : []), ...words].join('')
}

function picture(capture) {
  const [width, height] = [COLUMNS * CELL_WIDTH + 2 * MARGIN, ROWS * CELL_HEIGHT + 2 * MARGIN]
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="${FONTS}" font-size="15">
<title>mcpmoor panel: a list of servers with their statuses and tool counts</title>
<rect width="100%" height="100%" rx="8" fill="${PAPER}"/>
${[...runsOf(capture)].map(shapes).filter(Boolean).join('\n')}
</svg>
`
}

const box = sandbox({ git: true })
const guarded = await remoteServer({ intercept: (_, response) => response.writeHead(401).end() })
let terminal
try {
  box.write('db-server.js', "if (!process.env.DATABASE_URL) console.error('DATABASE_URL is not set'), process.exit(1)")
  box.write('.mcp.json', { mcpServers: { browser: { command: 'npx', args: ['@playwright/mcp'] } } })
  box.configure({
    files: filesystemServer('.'),
    memory: memoryServer(box.at('memory.jsonl')),
    everything: everythingServer(),
    tracker: guarded.entry,
    database: { command: 'node', args: ['db-server.js'] },
    archive: { ...filesystemServer('.'), disabled: true },
  })
  terminal = inTmux(box, ['panel'], { columns: COLUMNS, rows: ROWS })
  const settled = await terminal.shows('3 connected · 3 need you')
  const names = settled.split('\n').map((line) => line.slice(1).split(' ')[0])
  terminal.type('j'.repeat(names.indexOf('database') - names.indexOf('SERVER') - 1))
  const text = await terminal.shows('›database', 'DATABASE_URL')
  if (/\s\/\w/.test(text)) throw new Error(`the screen shows a path of this machine:\n${text}`)
  writeFileSync(join(import.meta.dirname, '../../docs/panel.svg'), picture(terminal.screen('-e', '-N')))
} finally {
  await terminal?.close()
  await guarded.close()
  await box.close()
}
