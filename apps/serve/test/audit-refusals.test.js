import { readFileSync } from 'node:fs'
import { remoteServer, sandbox } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { openAuditLog } from '../src/audit.ts'
import { post } from './modern.js'
import { teamGateway } from './team.js'

/** As with OpenTelemetry, each request and each operation gets a trace of its own. */
const tracing = () => ({ trace: {}, end() {} })

test("a server that is ruled out, a strange requestState, a scope and the page's refusals each have one line", async () => {
  const box = sandbox()
  const audit = openAuditLog(box.at('audit.jsonl'))
  const options = { box, settings: { groups: { '*': { servers: [] } } }, observers: [tracing, audit.observer] }
  const { gateway, provider, agent, browser, accountUrl } = await teamGateway(
    { s: (await remoteServer()).entry },
    options,
  )
  const ask = async (user, ...request) =>
    post({ ...gateway, token: await provider.tokenFor(user, gateway.url) }, ...request)

  await (await agent('ada')).call('call_tool', { name: 's__echo' })
  await ask('ada', 'tools/call', { name: 's__echo', requestState: 'of-another' })
  await browser('bo').open(accountUrl)
  await browser('bo').open(`${accountUrl}/callback/s?state=of-another&code=hush`)
  await browser('bo').open(accountUrl, { form: { action: 'create-key', name: 'hush' } })
  await browser('stranger').open(accountUrl, { form: { action: 'create-key', name: 'hush' } })
  provider.grantedScope = 'other'
  await ask('cy', 'tools/list')

  audit.flush()
  const text = readFileSync(box.at('audit.jsonl'), 'utf8')
  const words = ({ user, method, server, tool, outcome, status }) =>
    [user, method, server, tool, outcome, status].filter(Boolean).join(' ')
  expect(
    text
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .map(words),
  ).toEqual([
    'ada initialize ok',
    'ada tools/call s echo denied',
    'ada tools/call error',
    'bo account/sign-in ok',
    'bo account/request denied 403',
    'bo account/create-key denied 403',
    'denied 403',
    'cy denied 403',
  ])
  expect(text).not.toContain('hush')
})
