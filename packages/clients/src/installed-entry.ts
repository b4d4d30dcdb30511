import { type ClientName } from './formats/clients.ts'
import { clientFile } from './formats/client-file.ts'
import { isGatewayEntry } from './formats/gateway-entry.ts'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { isObject } from '@mcpmoor/raw-json'
import { readText } from '@mcpmoor/store'
import { GATEWAY_NAME } from './edit-client.ts'

/** The gateway's entry in a client's file, as it is written there. */
export function installedIn(client: ClientName, file: string): unknown {
  const { text = '' } = readText(file)
  try {
    const entry = text.includes(GATEWAY_NAME) ? clientFile(client, text, GATEWAY_NAME).entry : undefined
    return isGatewayEntry(entry) ? entry : undefined
  } catch (error) {
    // A client reports its own broken file.
    if (error instanceof McpmoorError) return undefined
    throw error
  }
}

/** What the user chose for an installed gateway: its project, and the other words after `serve`. */
export function choicesIn(client: ClientName, entry: unknown): { project?: string; serveArgs: string[] } {
  const words = (isObject(entry) ? [entry.command, entry.args].flat() : []).filter((word) => typeof word === 'string')
  const serveArgs = words.includes('serve') ? words.slice(words.indexOf('serve') + 1) : []
  const take = (option: string) => {
    const at = serveArgs.findIndex((word) => word.split('=')[0] === option)
    if (at < 0) return undefined
    return serveArgs[at] === option ? serveArgs.splice(at, 2)[1] : serveArgs.splice(at, 1)[0]?.slice(option.length + 1)
  }
  if (client === 'claude-code') take('--claude-code-servers')
  return { project: take('--project'), serveArgs }
}
