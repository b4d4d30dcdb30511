import { until } from '@mcpmoor/testkit/bare'
import { loadCatalog, loadQueries } from '../catalog.js'
import { checkedCalls, expectReply } from '../checked-calls.js'
import { megabytes } from '../process-family.js'
import { loop, median, quantile } from '../sampling.js'
import { printedUrl, program } from '../stage.js'
import { medianCall } from './gateway.js'

/** A catalog file may name a server in a way that a configuration may not. */
const serverName = (name) => name.replace(/[^A-Za-z0-9-]+/g, '-')

export const search = {
  needs: 'searchingGateway',
  rounds: 3,
  figures: {
    tools: { label: 'search: tools in the catalog', unit: '' },
    ready: { label: 'search: start to all tools indexed', unit: 'ms' },
    plain: { label: 'search: a plain gateway call', unit: 'ms' },
    search: { label: 'search: median search', unit: 'ms' },
    tail: { label: 'search: 99th percentile', unit: 'ms' },
    times: { label: 'search: median ÷ plain call', unit: '×', limit: 10 },
    memory: { label: 'search: memory', unit: 'MB' },
  },
  async measure(subject, options, stage) {
    const plain = await medianCall((await checkedCalls(subject.gateway().connect())).echo, options.calls)
    await stage.clear()

    const catalog = loadCatalog(options.catalog)
    const queries = loadQueries(options.queries, catalog)
    const url = await printedUrl(stage.start([program('catalog-server'), stage.write('catalog.json', catalog)]))
    const entries = Object.keys(catalog).map((name, at) => [serverName(name), { type: 'http', url: `${url}/${at}` }])
    stage.configure(Object.fromEntries(entries))

    const before = performance.now()
    const { child, connect } = subject.searchingGateway()
    const client = connect()
    const find = async (query) => JSON.parse(await client.call('search_tools', { query }))
    await client.initialize()
    await client.tools()
    await everyServerIsIn(find, catalog)
    const ready = performance.now() - before

    const searchOnce = async (turn) => {
      const { tools } = await find(queries[turn % queries.length])
      expectReply(tools.length > 0 && tools.every(({ name, inputSchema }) => name && inputSchema), true)
    }
    await loop(options.calls / 10, searchOnce)
    const { durations } = await loop(options.calls, searchOnce)
    return {
      ...{ tools: Object.values(catalog).flat().length, ready, plain, search: median(durations) },
      ...{ tail: quantile(durations, 0.99), times: median(durations) / plain, memory: megabytes(child) },
    }
  },
}

/** A search over half a catalog would be quick for the wrong reason. */
async function everyServerIsIn(find, catalog) {
  for (const [name, [tool]] of Object.entries(catalog).filter(([, tools]) => tools.length > 0)) {
    const server = serverName(name)
    await until(async () => (await find(`${server}__${tool.name}`)).tools.some((found) => found.server === server))
  }
}
