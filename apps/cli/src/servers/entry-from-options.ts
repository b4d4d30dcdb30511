import type { Entry, OAuthSettings } from '@mcpmoor/config'
import type { Input } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { secretAsArgument } from '../sign-in/client-secret.ts'
import { isUrl } from '../specs/words.ts'

const REMOTE_OPTIONS = ['header', 'client-id', 'callback-port']
const VARIABLE = /^([^\s=]+)=(.*)$/s
/** The name is an HTTP token, and the value stays on one line. */
const HEADER = /^\s*([\w!#$%&'*+.^`|~-]+)\s*:[ \t]*(.*)$/
/** A host with a port, or a domain with the usual path of a server. */
const BARE_ADDRESS = /^[\w.-]+:\d+(\/|$)|^[\w-][\w.-]*\.(com|org|net|io|ai|dev|app)(\/(?:[\w-]+\/)*(mcp|sse))\/?(\?|$)/

/** The entry that the words of `add` describe. No message repeats a value, since any of them may be a secret. */
export function entryFromOptions(input: Input): Entry {
  const [name = '', target = '', ...args] = input.args
  if ([name, target].some((word) => /^[A-Za-z_]\w*=/.test(word))) {
    throw usage('a KEY=VALUE stands where the name or command belongs', 'put -e before it')
  }
  if ([name, target].some((word) => /^[\u2010-\u2015\u2212]/.test(word))) {
    throw usage('a long dash stands where hyphens belong', 'a web page or an editor replaced them; type -- anew')
  }
  if (target.startsWith('-')) {
    throw usage('an option stands where the command belongs', 'write: mcpmoor add [options] NAME -- COMMAND [ARGS...]')
  }
  if (input.flag('client-secret') && args.length > 0 && input.args.some(isUrl)) throw secretAsArgument()
  const type = input.value('transport') ?? (!isUrl(target) ? 'stdio' : /^ws/i.test(target) ? 'ws' : 'http')

  if (type === 'stdio') {
    if (isUrl(target)) throw usage('a URL is no command', 'leave out "-t stdio"')
    if (BARE_ADDRESS.test(target))
      throw usage('that looks like a URL without its scheme', 'start it with https:// or http://, or a program with ./')
    const stray = REMOTE_OPTIONS.find((option) => input.flag(option))
    if (stray)
      throw usage(
        `--${stray} is for a remote server, and this one is a command`,
        'for a URL that does not start with https://, add "-t http"',
      )
    return { type, command: target, args, env: variablesOf(input) }
  }

  if (args.length > 0)
    throw usage('a remote server takes no arguments after its URL', 'quote each header, and give it an -H of its own')
  if (input.flag('env'))
    throw usage('-e is for a command, and this server is remote', 'send a value with -H "KEY: VALUE"')
  return {
    type: type === 'sse' || type === 'ws' ? type : 'http',
    url: target,
    ...(input.flag('header') && { headers: headersOf(input) }),
    ...oauthOf(input),
  }
}

export const variablesOf = (input: Input): Record<string, string> =>
  pairs(input.values('env'), VARIABLE, '-e takes KEY=VALUE')

export const headersOf = (input: Input): Record<string, string> =>
  pairs(
    input.values('header').map((header) => header.trim()),
    HEADER,
    '-H takes "KEY: VALUE"',
  )

export function oauthOf(input: Input): { oauth?: OAuthSettings } {
  const oauth = { clientId: input.value('client-id'), callbackPort: port(input.value('callback-port')) }
  return input.flag('client-id') || input.flag('callback-port') ? { oauth } : {}
}

function pairs(words: string[], form: RegExp, rule: string): Record<string, string> {
  const found = new Map<string, string>()
  for (const word of words) {
    const [, key, value = ''] = form.exec(word) ?? []
    if (key === undefined) throw usage(rule, 'quote it if it has spaces')
    if (found.has(key)) throw usage(`${key} was given twice`)
    found.set(key, value)
  }
  return Object.fromEntries(found)
}

function port(text: string | undefined): number | undefined {
  if (text === undefined) return undefined
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 65535) return Number(text)
  throw usage('--callback-port must be a number from 1 to 65535')
}
