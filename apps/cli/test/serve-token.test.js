import { once } from 'node:events'
import { chmodSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { needsPosix, sandbox } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'

async function start(box) {
  const child = box.spawn(['serve', '--http', '0', '--json'])
  const { url, tokenFile } = JSON.parse((await once(createInterface({ input: child.stdout }), 'line'))[0])
  const statusFor = async (token) => {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' }
    return (await fetch(url, { method: 'POST', headers, body: '{"id":1,"method":"initialize"}' })).status
  }
  const stop = () => (child.kill(), once(child, 'exit'))
  return { tokenFile, token: readFileSync(tokenFile, 'utf8'), statusFor, stop }
}

test('the generated token outlives a restart, until its file is deleted', async () => {
  const box = sandbox()
  const first = await start(box)
  await first.stop()
  expect(await (await start(box)).statusFor(first.token)).toBe(200)
  rmSync(first.tokenFile)
  expect(await (await start(box)).statusFor(first.token)).toBe(401)
})

test('gateways that start at once agree on the token', async () => {
  const box = sandbox()
  const gateways = await Promise.all([start(box), start(box), start(box)])
  for (const { statusFor } of gateways) expect(await statusFor(gateways[0].token)).toBe(200)
})

test('a token file that was edited is trimmed and made private, and a damaged one is named', async () => {
  needsPosix('file modes')
  const box = sandbox()
  const { tokenFile } = await start(box)
  writeFileSync(tokenFile, 'my-own\n')
  chmodSync(tokenFile, 0o644)
  expect(await (await start(box)).statusFor('my-own')).toBe(200)
  expect(statSync(tokenFile).mode & 0o077).toBe(0)
  writeFileSync(tokenFile, 'two words')
  expect((await box.run(['serve', '--http', '0'])).stderr).toContain(`${tokenFile} holds no bearer token`)
})

test('where the token cannot be kept, the error gives the ways out', async () => {
  const box = sandbox()
  const env = { MCPMOOR_HOME: box.at('state') }
  box.write('state/gateway-0.token/in-the-way', '')
  const { stderr } = await box.run(['serve', '--http', '0'], { env })
  expect(stderr).toMatch(/the bearer token cannot be kept: .*gateway-0\.token[^]*MCPMOOR_SERVE_TOKEN/)
})
