import { closeAfterTest, needsProgram } from '@mcpmoor/testkit'
import { oidcServer } from '@mcpmoor/testkit/oauth'
import { chromium } from 'playwright-core'
import { expect, test } from 'vitest'
import { person } from './person.ts'

const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
]
const LOOPBACK_ONLY = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1'
const MARKUP = "<img src=x onerror=alert(1)><script>document.title='run'</script>"

test("a person signs in with a real browser, where a provider's error stays text", { timeout: 180_000 }, async () => {
  const executablePath = needsProgram('chromium', 'chromium-browser', 'google-chrome')
  const provider = await oidcServer()
  provider.denial = MARKUP
  const me = person()
  me.box.configure({ notes: provider.mcp.entry })
  const browser = await closeAfterTest(
    chromium.launch({ executablePath, args: [...QUIET, LOOPBACK_ONLY], env: me.box.env }),
  )
  const page = await browser.newPage()

  async function answer(button) {
    const { address, ended } = me.start(['login', 'notes'])
    await page.goto(await address())
    await page.getByLabel('Account').fill('carol')
    await page.getByRole('button', { name: button }).click()
    await page.waitForURL(/\/callback\?/)
    return { code: (await ended).code, title: await page.title(), text: await page.locator('main').innerText() }
  }

  expect(await answer('Deny')).toEqual({
    code: 4,
    title: 'Sign-in failed · mcpmoor',
    text: expect.stringContaining(MARKUP),
  })
  expect(await page.locator('img, script').count()).toBe(0)
  expect(await answer('Allow')).toEqual({
    code: 0,
    title: 'Signed in · mcpmoor',
    text: expect.stringContaining('notes'),
  })
  expect(await me.whoami('notes')).toBe('carol')
})
