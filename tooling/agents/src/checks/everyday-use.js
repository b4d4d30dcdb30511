// @ts-check
/** @import { Check, Machine, Turn } from '../machine.js' */
import { doesNotMatch, equal, match, notEqual, ok } from 'node:assert/strict'
import { stdioServer } from '@mcpmoor/testkit/bare'
import { LONG_TEXT, received, recordingServer, route } from '../servers.js'

/** Agents wrap a result, and some quote it as JSON once more. @param {string} text */
const withoutSpacing = (text) => text.replace(/\\+n|\s/g, '')

/** @param {ReturnType<typeof route>} server */
async function readLongText(server) {
  const preview = await server.call('table')
  const id = /read_result \W+id\W+(\w+)/.exec(preview)?.[1]
  ok(id, `The result has no id to read on with: ${preview}`)
  for (let offset = 0; offset < LONG_TEXT.length;) {
    const page = await server.callListed('read_result', { id, offset })
    const end = Number(/nextOffset\W+(\d+)/.exec(page)?.[1] ?? LONG_TEXT.length)
    ok(end > offset, `The page at ${offset} is empty: ${page}`)
    const isWhole = withoutSpacing(page).includes(withoutSpacing(LONG_TEXT.slice(offset, end)))
    ok(isWhole, `The page from ${offset} to ${end} is not whole: ${page}`)
    offset = end
  }
}

/** @type {(machine: Machine, turn: Turn, name: string, kind: 'own' | 'shared', check: Check) => Promise<void>} */
async function checkServer(machine, turn, name, kind, check) {
  const server = route(machine, turn, name, kind)
  const label = `${kind} entry:`
  await check(`${label} a call works beside a server that is stuck`, server.greetWhenReady)
  await check(`${label} the server's instructions reach the model`, () => {
    ok(JSON.stringify(turn.requests).includes(`Ask ${name} politely.`), 'They are in no request.')
  })
  await check(`${label} an error reaches the model`, async () => {
    match(await server.call('broken'), new RegExp(`The disk of ${name} is full`))
  })
  await check(`${label} an image reaches the model as an image`, async () => {
    // In each API's own form, which an image that was turned into text does not have.
    const images = () => JSON.stringify(turn.requests.at(-1)).match(/"(data":"|data:image\/png;base64,)iVBOR/g)?.length
    const before = images() ?? 0
    await server.call('picture')
    equal(images(), before + 1)
  })
  await check(`${label} a large result can be read whole`, () => readLongText(server))
  await check(`${label} no tool is offered twice`, async () => {
    await server.call('allowed')
    await route(machine, turn, name, kind === 'own' ? 'shared' : 'own').call('allowed')
    equal(received(machine, name, 'tools/call').filter((call) => call.name === 'allowed').length, 1)
  })
}

/** @type {(machine: Machine, check: Check) => Promise<void>} */
export async function checkEverydayUse(machine, check) {
  const { agent, box, mcpmoor } = machine
  machine.configure({
    stuck: stdioServer('--silent'),
    notes: recordingServer(machine, 'notes'),
    ...(!agent.searchesTools && { tickets: recordingServer(machine, 'tickets') }),
  })
  const install = () => mcpmoor('install', agent.client, ...(agent.searchesTools ? [] : ['--own-entry', 'notes']))
  const original = box.read(agent.file)

  await machine.importServers()
  await install()
  await check('uninstall gives back the earlier bytes', async () => {
    notEqual(box.read(agent.file), original)
    await mcpmoor('uninstall', agent.client)
    equal(box.read(agent.file), original)
  })

  await install()
  await machine.turn(async (turn) => {
    await checkServer(machine, turn, 'notes', 'own', check)
    if (agent.searchesTools) return
    await check('shared entry: a search finds a tool', async () => {
      match(await turn.ask(agent.call('mcpmoor', 'search_tools', { query: 'picture' })), /tickets__picture/)
    })
    await checkServer(machine, turn, 'tickets', 'shared', check)
  })
  await check('the agent starts no server itself', () => {
    const clients = new Set(received(machine, 'notes', 'initialize').map(({ clientInfo }) => clientInfo?.name))
    equal([...clients].join(), 'mcpmoor')
  })
  // Claude Code writes to its file in every session.
  await check('uninstall still works after the agent has run', async () => {
    await mcpmoor('uninstall', agent.client)
    const text = box.read(agent.file)
    doesNotMatch(text, /"serve"/)
    match(text, /notes\.log/)
  })
}
