import { McpmoorError } from '@mcpmoor/diagnostics'

/** A tool, a prompt or the instructions of a locked server, which its lock does not have. */
export interface Held {
  kind: 'tools' | 'prompts' | 'instructions'
  /** Empty for the instructions. */
  name: string
  change: 'new' | 'changed'
}

export function heldError(server: string, { kind, name, change }: Held): McpmoorError {
  const why = change === 'new' ? 'it is new since' : 'it has changed since'
  const message = `the ${kind.slice(0, -1)} "${name.slice(0, 200)}" of "${server}" is held: ${why} the server was locked`
  return new McpmoorError('needs-approval', message, {
    server,
    hint: 'look at what has changed',
    remedy: { action: 'check-lock', server },
  })
}
