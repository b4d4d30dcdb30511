import { checkEntry, type Entry } from '@mcpmoor/config'
import { loadPlan, type Plan, type PlanOptions } from '@mcpmoor/loader'
import { basename } from 'node:path'
import { splitLine } from '../completion/shell-line.ts'
import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { inputOf } from '../framework/parse.ts'
import { pathOf } from '../framework/path-of.ts'
import { isUrl, STDIO_TARGET } from '../specs/words.ts'
import { entryFromOptions } from './entry-from-options.ts'
import { planOptions } from './plan-options.ts'

const VARIABLE = /^([A-Za-z_]\w*)=(.*)$/s
const SHELL_OPERATOR = /^(&&?|\|\|?|;|\d?[<>]{1,2}(&\d|\/.*)?)$/
/** Any other argument may be a secret, and so is no part of a name. */
const SCRIPT = /^[^-].*\.([cm]?[jt]s|py|rb|php|sh|go|jar|dll)$/

export interface Target {
  plan: Plan
  name: string
  /** What loads that plan again. */
  options: PlanOptions
}

/** The server that a URL or `--stdio` describes. `add` gives no server such a name. */
export async function unsavedServer(cli: Invocation, plan: Plan, target: string): Promise<Target> {
  if (!isUrl(target) && cli.flag('header'))
    throw usage('-H goes with a URL', 'for a configured server, put the header in its entry')
  const { name, entry } =
    target === STDIO_TARGET ? fromCommand(cli, cli.value('stdio') ?? '') : fromUrl(cli, plan, target)
  if (!entry) return { plan, name, options: planOptions(cli) }
  const options = { ...planOptions(cli), servers: { [name]: checkEntry(entry) } }
  return { plan: await loadPlan(options), name, options }
}

/** The words are split as a shell would, but no shell runs, so that a policy sees the real command. */
function fromCommand(cli: Invocation, line: string): { name: string; entry: Entry } {
  const { before: words, quote } = splitLine(`${process.platform === 'win32' ? line.replaceAll('\\', '\\\\') : line} `)
  if (quote) throw usage(`--stdio has a ${quote} that is not closed`)
  if (
    line
      .replace(/"[^"]*"|'[^']*'/g, '""')
      .split(/\s+/)
      .some((word) => SHELL_OPERATOR.test(word))
  )
    throw usage('--stdio takes one command, and runs no shell', `write: --stdio "sh -c '...'"`)
  const start = words.findIndex((word) => !VARIABLE.test(word))
  const [command, ...args] = words
    .slice(start < 0 ? words.length : start)
    .map((word) => (word.startsWith('~/') ? pathOf(cli, word) : word))
  if (!command) throw usage('--stdio needs a command', 'such as --stdio "node server.js"')
  if (isUrl(command)) throw usage('a URL is no command', 'leave out --stdio')
  const env = Object.fromEntries(words.slice(0, start).map((word) => VARIABLE.exec(word)?.slice(1) as [string, string]))
  const name = `stdio:${basename(args.find((word) => SCRIPT.test(word)) ?? command)}`
  return { name, entry: { type: 'stdio', command, args, ...(start > 0 && { env }) } }
}

/** The URL of a configured server means that server, with its rules. Unless `-H` is given, it has its headers too. */
function fromUrl(cli: Invocation, plan: Plan, url: string): { name: string; entry?: Entry } {
  const entry = entryFromOptions(
    inputOf(['', url], new Map(cli.flag('header') ? [['header', cli.values('header')]] : [])),
  )
  const plain = (text: string) => (URL.canParse(text) ? new URL(text).href.replace(/\/$/, '') : text)
  const [same, ...others] = plan.servers.filter(
    ({ entry, verdict }) => entry.type !== 'stdio' && verdict.kind !== 'pending' && plain(entry.url) === plain(url),
  )
  // The host alone holds no secret.
  if (!same) return { name: `url:${URL.canParse(url) ? new URL(url).host : 'unsaved'}`, entry }
  const { name, scope, verdict } = same
  if (others.length > 0)
    throw usage('several servers have this URL', `name one: ${[same, ...others].map(({ name }) => name).join(', ')}`)
  if (!cli.flag('header') || verdict.kind !== 'ready' || entry.type === 'stdio') return { name }
  if (scope === 'managed') throw usage(`-H cannot change "${name}", which your organisation has set`)
  // Its limits hold. What would run a program or send a credential does not gain the trust of a flag.
  const credentials = { headersHelper: undefined, oauth: undefined }
  return { name, entry: { ...same.entry, ...credentials, url, headers: entry.headers } as Entry }
}
