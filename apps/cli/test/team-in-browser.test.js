import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { closeAfterTest, needsProgram, sandbox, stdioServer } from '@mcpmoor/testkit'
import { oidcServer, teamProvider } from '@mcpmoor/testkit/oauth'
import { sdkClient } from '@mcpmoor/testkit/sdk-clients'
import { chromium } from 'playwright-core'
import { expect, test, vi } from 'vitest'
import { CHROMIUM_ARGS } from './chromium.js'

const MARKUP = "<img src=x onerror=alert(1)><script>document.title='run'</script>"
const [PHONE, DESKTOP] = [
  { width: 360, height: 740 },
  { width: 1280, height: 800 },
]
const textOf = (result) => result.content[0].text

async function startGateway(box, team) {
  const flags = ['--jwt-issuer', team.issuer, '--jwt-scope', team.scope, '--login-client-id', team.login.clientId]
  const env = { MCPMOOR_LOGIN_CLIENT_SECRET: team.login.clientSecret, ENABLE_TOOL_SEARCH: 'false' }
  const child = box.spawn(['serve', '--http', '0', ...flags], { env })
  const [line] = await once(createInterface({ input: child.stdout }), 'line')
  const url = line.split(' ').at(-1)
  team.addGateway(url.replace(/mcp$/, 'account'))
  return url
}

test('two users connect their own accounts in a real browser, and share nothing', { timeout: 180_000 }, async () => {
  const executablePath = needsProgram('chromium', 'chromium-browser', 'google-chrome')
  const [team, notes, box] = [await teamProvider(), await oidcServer(), sandbox()]
  notes.denial = MARKUP
  box.configure({
    notes: notes.mcp.entry,
    tracker: { ...stdioServer(), env: { TRACKER_API_KEY: '${TRACKER_API_KEY}' } },
    handbook: { ...stdioServer('--no-builtins'), shared: true },
  })
  const url = await startGateway(box, team)
  const browser = await closeAfterTest(chromium.launch({ executablePath, args: CHROMIUM_ARGS, env: box.env }))
  const violations = []
  const newPage = async (viewport) => {
    const page = await browser.newPage({ viewport })
    return page.on(
      'console',
      (message) => /Content Security Policy/.test(message.text()) && violations.push(message.text()),
    )
  }
  const [adasPage, bosPage] = [await newPage(PHONE), await newPage(DESKTOP)]
  // With MCPMOOR_SCREENSHOTS set to a folder, the run leaves pictures of the page there.
  const { MCPMOOR_SCREENSHOTS: folder } = process.env
  const picture = (page, name) => folder && page.screenshot({ path: `${folder}/${name}.png`, fullPage: true })
  async function signIn(page, account, answer = 'Allow') {
    await page.getByLabel('Account').fill(account)
    await page.getByRole('button', { name: answer }).click()
    await page.waitForURL(/\/account/)
  }
  const press = (page, name) => page.getByRole('button', { name, exact: true }).click()
  const toolsOf = async (client) => (await client.listTools()).tools.map(({ name }) => name)

  // Ada's agent is of the first generation, and is told to open a link.
  const askAda = vi.fn(() => ({ action: 'accept', content: { name: 'Ada' } }))
  const ada = await closeAfterTest(
    sdkClient('v1', { url, token: await team.tokenFor('ada', url) }, { 'elicitation/create': askAda }),
  )
  const { data } = await ada.call('notes__whoami').catch((error) => error)
  await adasPage.goto(data.elicitations[0].url)
  await signIn(adasPage, 'ada')
  await picture(adasPage, 'phone-link')
  await press(adasPage, 'Connect notes')
  await signIn(adasPage, 'ada-at-notes', 'Deny')
  expect(await adasPage.getByRole('alert').innerText()).toContain(MARKUP)
  expect(await adasPage.locator('img, script').count()).toBe(0)
  await picture(adasPage, 'phone-refused')
  await press(adasPage, 'Connect notes')
  await signIn(adasPage, 'ada-at-notes')
  expect(textOf(await ada.call('notes__whoami'))).toBe('ada-at-notes')

  // Bo's speaks revision 2026-07-28, and opens the link while its call waits. Ada's link is no use to him.
  await bosPage.goto(data.elicitations[0].url)
  await signIn(bosPage, 'bo')
  expect(await bosPage.locator('h1').innerText()).toBe('This link is not for you')
  await picture(bosPage, 'desktop-wrong-user')
  const askBo = vi.fn(async (question) => {
    if (question.mode !== 'url') return { action: 'accept', content: { name: 'Bo' } }
    await bosPage.goto(question.url)
    await press(bosPage, 'Connect notes')
    await signIn(bosPage, 'bo-at-notes')
    return { action: 'accept' }
  })
  const bo = await closeAfterTest(
    sdkClient('modern', { url, token: await team.tokenFor('bo', url) }, { 'elicitation/create': askBo }),
  )
  expect(await toolsOf(bo)).not.toContain('notes__whoami')
  expect(textOf(await bo.call('notes__whoami'))).toBe('bo-at-notes')
  expect(textOf(await ada.call('notes__whoami'))).toBe('ada-at-notes')

  // Each gives a key, by keyboard alone, and gets a process of their own.
  for (const [page, key] of [
    [adasPage, 'key-of-ada'],
    [bosPage, 'key-of-bo'],
  ]) {
    const hasFocus = () =>
      page.getByLabel('TRACKER_API_KEY', { exact: true }).evaluate((field) => field.matches(':focus'))
    while (!(await hasFocus())) await page.keyboard.press('Tab')
    await page.keyboard.type(`${key}\n`)
    await page.waitForURL(/done=saved/)
  }
  const both = (tool, args) => Promise.all([ada, bo].map(async (client) => textOf(await client.call(tool, args))))
  expect(await both('tracker__env', { name: 'TRACKER_API_KEY' })).toEqual(['key-of-ada', 'key-of-bo'])
  expect((await both('tracker__env', { name: 'MCPMOOR_LOGIN_CLIENT_SECRET' })).join()).not.toContain(
    team.login.clientSecret,
  )
  await ada.call('tracker__counter')
  expect(await both('tracker__counter')).toEqual(['2', '1'])
  expect(await both('tracker__elicit')).toEqual([expect.stringContaining('Ada'), expect.stringContaining('Bo')])
  await ada.call('tracker__add_tool', { name: 'of_ada' })
  await expect.poll(() => toolsOf(ada)).toContain('tracker__of_ada')
  expect(await toolsOf(bo)).not.toContain('tracker__of_ada')

  // A personal key stands for its user until it is revoked.
  const keys = []
  for (const [page, name] of [
    [adasPage, 'phone-key'],
    [bosPage, 'desktop-key'],
  ]) {
    await page.getByLabel('Name for a new key').fill('Nightly report on the build server')
    await press(page, 'Make key')
    keys.push(await page.locator('.secret').innerText())
    await picture(page, name)
  }
  expect(await adasPage.locator('html').evaluate((root) => root.scrollWidth)).toBe(PHONE.width)
  const byKey = await closeAfterTest(sdkClient('v2', { url, token: keys[1] }))
  expect(textOf(await byKey.call('notes__whoami'))).toBe('bo-at-notes')
  await press(bosPage, 'Revoke Nightly report on the build server')
  await bosPage.waitForURL(/done=revoked/)
  await expect(byKey.call('notes__whoami')).rejects.toThrow()

  await press(adasPage, 'Disconnect notes')
  await adasPage.waitForURL(/done=disconnected/)
  await adasPage.emulateMedia({ colorScheme: 'dark' })
  await picture(adasPage, 'phone-dark')
  await expect(ada.call('notes__whoami')).rejects.toMatchObject({ code: -32042 })
  expect(textOf(await bo.call('notes__whoami'))).toBe('bo-at-notes')
  expect(violations).toEqual([])
})
