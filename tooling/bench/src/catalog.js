import { readFileSync } from 'node:fs'

const TOOLS = 3436
const TOOLS_A_SERVER = 20
const QUERIES = 1000

const words = (text) => text.split(' ')
const VERBS = words('get list create update delete search read send run export move archive compare approve sync')
const SYLLABLES = words('ba ce di fo gu ha ki lo mu ne pa ri so tu va wen xor yel zim dra')
const VOCABULARY = 8000

/** Park and Miller's generator: every run gets the same catalog. */
function seeded() {
  let state = 20_251_125
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647
}

/** Made-up words with Zipf's frequencies, as in real text: a few are in most tools, and most are in few. */
function generate() {
  const random = seeded()
  const word = () => {
    const rank = Math.floor(VOCABULARY ** random()) + SYLLABLES.length
    return [...rank.toString(SYLLABLES.length)].map((digit) => SYLLABLES[parseInt(digit, SYLLABLES.length)]).join('')
  }
  const some = (least, most, make) => Array.from({ length: least + Math.floor(random() * (most - least + 1)) }, make)
  const catalog = {}
  for (let index = 0; index < TOOLS; index++) {
    const name = [VERBS[index % VERBS.length], word(), word()]
    const parameters = some(1, 6, () => [word(), { type: 'string', description: some(3, 12, word).join(' ') }])
    const tools = (catalog[`service-${Math.floor(index / TOOLS_A_SERVER)}`] ??= [])
    tools.push({
      name: `${name.join('_')}_${tools.length}`,
      description: `${[...name, ...some(5, 50, word)].join(' ')}.`,
      inputSchema: { type: 'object', properties: Object.fromEntries(parameters) },
    })
  }
  return catalog
}

const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'))

/** `{ server: [tool] }` from the files, or else generated. */
export const loadCatalog = (files) => (files ? Object.assign({}, ...files.map(readJson)) : generate())

/** Queries from a file of strings or `{ query }` records, or else the opening words of tools' descriptions. */
export function loadQueries(file, catalog) {
  if (file) return readJson(file).map((item) => item.query ?? item)
  const tools = Object.values(catalog).flat()
  return Array.from({ length: QUERIES }, (_, turn) => {
    const { name, description } = tools[Math.floor((turn * tools.length) / QUERIES)]
    return (description || name).split(/\s+/, 4 + (turn % 9)).join(' ')
  })
}
