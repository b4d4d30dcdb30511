import fc from 'fast-check'
import { expect, test } from 'vitest'
import { createIndex } from './index.ts'

const tool = (server, name, description?, more?) => ({
  server,
  tool: name,
  name: `${server}__${name}`,
  qualified: `mcp__${server}__${name}`,
  description,
  ...more,
})
const TOOLS = [
  tool('disk', 'read_file', 'Gives the text of a file.'),
  tool('disk', 'write_file', 'Puts text in a file.'),
  tool('disk', 'delete_directory', 'Takes a directory away.'),
  tool('photos', 'write_exif_rating', 'Puts a rating on a photo.'),
  tool('hackernews', 'topStories', 'The front page.'),
  tool('tracker', 'createIssue', 'Opens an issue.'),
  tool('tracker', 'list_issues', 'Every issue of a project.'),
  tool('forge', 'list_issues', 'Every issue of a repository.'),
  tool('cluster', 'apply', 'Applies a manifest.', {
    title: 'Kubernetes rollout',
    inputSchema: { properties: { namespace: { description: 'The tenant.' }, mode: { enum: ['canary'] } } },
  }),
  tool('sky', 'tq', '翻译城市的天气预报'),
  tool('rail', 'timetable', '電車の時刻表を調べます'),
  tool('menu', 'cafe_finder', 'Finds a café with crème brûlée.'),
  tool('misc', 'the', 'A name that is a stop word.'),
]
const index = createIndex(TOOLS)
const found = (query, limit = 5) => index.search(query, limit).map(({ name }) => name)

test.each([
  ['camel case', 'top stories', 'hackernews__topStories'],
  ['another form of a word', 'creating issues', 'tracker__createIssue'],
  ['two words for a one-word name', 'hacker news', 'hackernews__topStories'],
  ['synonyms', 'remove a folder', 'disk__delete_directory'],
  ['a misspelling', 'dierctory', 'disk__delete_directory'],
  ['the start of a name', 'hack', 'hackernews__topStories'],
  ['the server', 'forge issues', 'forge__list_issues'],
  ['a path, which is a file', 'write ~/notes/rating.txt', 'disk__write_file'],
  ['the title', 'kubernetes', 'cluster__apply'],
  ['a parameter', 'namespace', 'cluster__apply'],
  ['what a parameter takes', 'canary', 'cluster__apply'],
  ['Chinese', '明天的天气怎么样', 'sky__tq'],
  ['English, for a tool described in Chinese', 'translate', 'sky__tq'],
  ['Chinese, for a tool described in English', '删除目录', 'disk__delete_directory'],
  ['Japanese', '時刻表', 'rail__timetable'],
  ['letters without their accents', 'creme brulee', 'menu__cafe_finder'],
])('a tool is found by %s', (_, query, name) => expect(found(query)[0]).toBe(name))

test('every form of an exact name finds the very object first', () => {
  for (const each of TOOLS) {
    for (const name of [each.name, each.qualified, `${each.server}/${each.tool}`, ` \`${each.name.toUpperCase()}\` `]) {
      expect(index.search(name, 3)[0]).toBe(each)
    }
    expect(index.search(each.tool, 1)[0].tool).toBe(each.tool)
  }
  expect(found('list_issues', 2)).toEqual(['forge__list_issues', 'tracker__list_issues'])
})

test("a listed name comes before another server's tool that is called the same", () => {
  expect(createIndex([tool('a', 'disk__read_file'), ...TOOLS]).search('disk__read_file', 1)[0].server).toBe('disk')
})

test('select gives the tools named, in order, and searches only for unknown names', () => {
  expect(found('select:sky__tq, disk/read_file,apply', 2)).toEqual(['sky__tq', 'disk__read_file', 'cluster__apply'])
  expect(found('select:tq')).toEqual(['sky__tq'])
  expect(found('select:tq,top_stories')).toEqual(['sky__tq', 'hackernews__topStories'])
})

test('nothing is found for nothing', () => {
  expect([found(''), found('of a'), found('zzzz'), found('file', 0), createIndex([]).search('file', 5)].flat()).toEqual(
    [],
  )
})

test('fields of the wrong type are ignored', () => {
  const odd = [
    tool('s', 'first', 7, { title: {}, inputSchema: { properties: { a: null, b: { enum: 1 } } } }),
    tool('s', 'x', null, { inputSchema: null }),
  ]
  expect(createIndex(odd).search('the first', 5)).toEqual([odd[0]])
})

test('a large limit gives each match once', () => {
  const many = Array.from({ length: 120 }, (_, n) => tool(`s${n % 3}`, `t${n}`, 'Sends mail.'))
  expect(new Set(createIndex(many).search('mail', 1000)).size).toBe(120)
})

test('results depend neither on the order of the tools nor on earlier searches', () => {
  const word = fc.oneof(
    fc.constantFrom('file', 'list', 'issue', 'put', 'select:', '/a/b.md', '天气'),
    fc.string({ unit: 'grapheme' }),
  )
  const property = fc.property(
    fc.array(word),
    fc.shuffledSubarray(TOOLS, { minLength: TOOLS.length }),
    (words, shuffled) => {
      expect(createIndex(shuffled).search(words.join(' '), 4)).toEqual(index.search(words.join(' '), 4))
    },
  )
  fc.assert(property, { seed: 1, numRuns: 200 })
})

test('after any changes the results are those of a new index', () => {
  const word = fc.constantFrom(
    ...'file files filed list issue issues put read remove folder mail mailbox 天气'.split(' '),
  )
  const text = (separator) => fc.array(word, { minLength: 1, maxLength: 4 }).map((words) => words.join(separator))
  const made = fc
    .tuple(fc.constantFrom('disk', 'mail', 'file_box'), text('_'), text(' '))
    .map((parts) => tool(...parts))
  const step = fc.record({ added: fc.array(made), dropEvery: fc.integer({ min: 1, max: 9 }), query: text(' ') })
  const property = fc.property(fc.array(step, { minLength: 2 }), (steps) => {
    let tools = []
    const changing = createIndex(tools)
    for (const { added, dropEvery, query } of steps) {
      const kept = tools.filter((_, at) => at % dropEvery > 0)
      tools = [...new Map([...kept, ...added].map((each) => [each.name, each])).values()]
      changing.update(tools)
      for (const asked of [query, query.slice(0, 4), `${query}x`, query.replaceAll(' ', '_')]) {
        expect(changing.search(asked, 60)).toEqual(createIndex(tools.toReversed()).search(asked, 60))
      }
    }
  })
  fc.assert(property, { seed: 2, numRuns: 150 })
})

test('a change reads no tool that stays', () => {
  let reads = 0
  const staying = Object.defineProperty(tool('disk', 'copy'), 'description', { get: () => `Read ${++reads} times.` })
  const changing = createIndex([staying, TOOLS[0]])
  changing.search('file', 5)
  changing.update([staying, TOOLS[1]])
  expect(changing.search('file', 5)).toEqual([TOOLS[1]])
  expect(reads).toBe(1)
})

test.each(['issues', 'forge__list_issues', 'list_issues', 'select:forge/list_issues'])(
  'a filter leaves tools out of the search for %s before the limit counts',
  (query) => expect(index.search(query, 1, ({ server }) => server !== 'forge')).toEqual([TOOLS[6]]),
)
