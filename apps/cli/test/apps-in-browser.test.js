import { once } from 'node:events'
import { createServer } from 'node:http'
import { loadPlan } from '@mcpmoor/host/plan'
import { serveHttp } from '@mcpmoor/serve'
import { closeAfterTest, needsProgram, sandbox, stdioServer } from '@mcpmoor/testkit'
import { clockApp, HOST_PAGE_SCRIPT, monitorApp } from '@mcpmoor/testkit/apps'
import { build } from 'esbuild'
import { chromium } from 'playwright-core'
import { expect, test } from 'vitest'
import { CHROMIUM_ARGS } from './chromium.js'

const PATIENTLY = { timeout: 30_000 }

async function hostPage() {
  const { outputFiles } = await build({ entryPoints: [HOST_PAGE_SCRIPT], bundle: true, format: 'esm', write: false })
  const server = createServer(({ url }, response) => {
    if (url === '/host.js') response.writeHead(200, { 'content-type': 'text/javascript' }).end(outputFiles[0].text)
    else
      response.writeHead(200, { 'content-type': 'text/html' }).end('<body><script type=module src=/host.js></script>')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  closeAfterTest({ close: () => server.close().closeAllConnections() })
  return `http://127.0.0.1:${server.address().port}`
}

test.for([
  { mode: 'auto', search: 'true' },
  { mode: 'legacy', search: 'false' },
])(
  'published apps run in the official bridge: $mode, search $search',
  { timeout: 180_000 },
  async ({ mode, search }) => {
    const executablePath = needsProgram('chromium', 'chromium-browser', 'google-chrome')
    const box = sandbox()
    box.configure({ clock: clockApp(), monitor: monitorApp(), other: stdioServer() })
    const origin = await hostPage()
    const plan = await loadPlan({ cwd: box.project, env: { ...box.env, ENABLE_TOOL_SEARCH: search } })
    const { url, token, host } = closeAfterTest(await serveHttp(plan, { port: 0, allowedOrigins: [origin] }))
    const calls = []
    host.on((event) => event.type === 'call' && calls.push(`${event.server} ${event.tool} ${event.outcome}`))
    const browser = await closeAfterTest(chromium.launch({ executablePath, args: CHROMIUM_ARGS, env: box.env }))
    const page = await browser.newPage()
    await page.goto(origin)
    await host.settled()
    async function show(name) {
      await page.evaluate((options) => globalThis.showApp(options), { url, token, mode, name })
      return page.frameLocator(`#${name}`)
    }

    const clock = await show('clock__get-time')
    const time = () => clock.locator('#server-time').innerText()
    await expect.poll(time, PATIENTLY).toMatch(/^\d{4}-/)
    const first = await time()
    await clock.locator('#get-time-btn').click()
    await expect.poll(async () => /^\d{4}-/.test(await time()) && (await time()) > first, PATIENTLY).toBe(true)

    const monitor = await show('monitor__get-system-info')
    await expect.poll(() => monitor.locator('#memory-percent').innerText(), PATIENTLY).toMatch(/^\d+%/)
    expect(calls).toContain('monitor poll-system-stats ok')
  },
)
