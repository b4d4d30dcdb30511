import type { LoginOptions } from '@mcpmoor/credentials'
import { canAsk, type Invocation } from '../framework/context.ts'
import { openBrowser } from '../terminal/open-browser.ts'
import { pastedLines } from './pasted-lines.ts'

const PASTE_IT = 'If the browser then ends at a page that fails to load, paste the address of that page here.'

/** Whether a browser that opens here would be in front of the person. */
export function hasBrowser({ env }: Invocation): boolean {
  if (env.SSH_CONNECTION || env.SSH_TTY || env.SSH_CLIENT) return false
  return ['darwin', 'win32'].includes(process.platform) || Boolean(env.BROWSER || env.DISPLAY || env.WAYLAND_DISPLAY)
}

/** How a login reaches the person at this terminal. The address is always printed whole, on a line of its own. */
export function signInPerson(cli: Invocation): LoginOptions {
  const wanted = !cli.flag('no-browser') && hasBrowser(cli)
  const nextLine = pastedLines(cli)
  let opened = Promise.resolve(false)

  async function show(url: string): Promise<boolean> {
    const started = wanted && (await openBrowser(new URL(url), cli))
    if (started) cli.out.note('Sign in with the browser that opens. If none does, open this address:', url)
    else cli.out.note('Open this address in a browser, and sign in:', url, PASTE_IT)
    return started
  }

  return {
    signal: cli.signal,
    note: (text) => cli.out.note(text),
    visit: (url) => (opened = show(url)),
    async pasted(signal) {
      if ((await opened) && !canAsk(cli)) return undefined
      return cli.out.progress.pausedFor(() => nextLine(signal))
    },
  }
}
