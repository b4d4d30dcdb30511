import type { PlannedServer } from '@mcpmoor/loader'
import { styled, type Text } from '../framework/text.ts'
import { hasBrowser } from '../sign-in/sign-in-person.ts'
import { openBrowser } from '../terminal/open-browser.ts'
import { innerWidth } from './draw.ts'
import { lineInput } from './line-input.ts'
import { choose, page, type Paragraph } from './page.ts'
import type { Panel, Screen } from './screen.ts'

/** Signs in through the browser, or by the address that a browser elsewhere ended at. Leaving the screen cancels it. */
export async function signIn(panel: Panel, server: PlannedServer): Promise<void> {
  const { cli, host } = panel
  const left = new AbortController()
  let content: Paragraph[] = ['Asking the server how to sign in…']
  let input = lineInput()
  let takeAddress: ((text: string) => void) | undefined

  const text = page(panel, { path: [server.name, 'sign in'], content: () => content })
  const screen: Screen = {
    ...text,
    body(size) {
      const rows = text.body({ ...size, height: size.height - 2 })
      const prompt = 'Or paste the address that it ends at: '
      return takeAddress
        ? [...rows, { text: '' }, { text: [prompt, input.view(Math.max(4, innerWidth(size) - prompt.length))] }]
        : rows
    },
    onKey: (key) => input.onKey(key) || text.onKey?.(key) === true,
    bindings: () => [
      {
        key: 'return',
        label: input.value && 'use this address',
        act() {
          takeAddress?.(input.value)
          input = lineInput()
        },
      },
      { key: 'escape', label: 'cancel', act: () => panel.close(screen) },
    ],
    onClose: () => left.abort(),
  }
  panel.open(screen)

  const { login } = await import('@mcpmoor/credentials')
  try {
    await login(host.plan, server, {
      signal: left.signal,
      note: (note) => panel.say(note),
      pasted: () => new Promise((resolve) => (takeAddress = resolve)),
      async visit(address) {
        const url = new URL(address)
        content = ['Sign in with your browser, at this link:', '', url]
        panel.redraw()
        if (hasBrowser(cli)) await openBrowser(url, cli)
      },
    })
  } finally {
    panel.close(screen)
  }
  panel.say(styled('green', `Signed in to ${server.name}`))
  await host.reconnect(server.name)
}

export async function clearSignIn(panel: Panel, server: PlannedServer): Promise<void> {
  const { name } = server
  const content = [
    styled('bold', `Clear the sign-in of ${name}?`),
    '',
    'Its tokens are revoked and deleted, as are any secrets stored for it.',
  ]
  if ((await choose(panel, { path: [name, 'clear sign-in'], content, yes: 'clear it', no: 'keep it' })) !== 'yes')
    return
  const { logout } = await import('@mcpmoor/credentials')
  const { signedOut, secrets, clientSecretDeleted, warnings } = await logout(panel.host.plan, server, {
    signal: panel.cli.signal,
  })
  const wasStored = signedOut || clientSecretDeleted || secrets.length > 0
  const notes = warnings.map((warning): Text => [' ', styled('yellow', warning)])
  panel.say([wasStored ? `Cleared the sign-in of ${name}.` : `Nothing was stored for ${name}.`, notes])
  if (wasStored) await panel.host.reconnect(name)
}
