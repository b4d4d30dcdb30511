import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Context } from '../framework/context.ts'

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  // `cmd /c start` would cut the URL at `&`, and run the rest.
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
}

/** Hands a web URL to `BROWSER` or the system's opener, with no shell. Resolves to whether that program started. */
export async function openBrowser(url: URL, { env }: Pick<Context, 'env'>): Promise<boolean> {
  if (url.protocol !== 'https:' && url.protocol !== 'http:') return false
  const [program = 'xdg-open', ...args] = env.BROWSER ? [env.BROWSER] : (OPENERS[process.platform] ?? [])
  const child = spawn(program, [...args, url.href], { env, stdio: 'ignore', detached: true })
  child.unref()
  return once(child, 'spawn').then(
    () => true,
    () => false,
  )
}
