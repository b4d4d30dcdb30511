import type { Tool } from '@mcpmoor/protocol'
import { RawJson } from '@mcpmoor/raw-json'
import type { PlannedServer, ToolAccess } from '@mcpmoor/scopes'
import type { Runtime } from '../runtime.ts'
import { isUsersToConnect } from '../users.ts'
import { type ToolTable, toolTable } from './tool-table.ts'

export const CONNECT_TOOL = 'connect_account'
const MARK = 'mcpmoor/connects'

export const isConnectTool = ({ value }: RawJson<Tool>): boolean => value._meta?.[MARK] === true

/** Whether the server's user has a page on which to sign in to it. */
export function canConnect({ plan, options }: Runtime, server: PlannedServer | undefined): boolean {
  return options.users?.connectUrl !== undefined && isUsersToConnect(plan, server)
}

/**
 * What a server lists while its tools wait for the user's sign-in, so that a model can find the server. An entry's
 * filters are about the server's own tools, and only a rule that denies this one takes it away.
 */
export function connectToolTable(server: string, access: ToolAccess): ToolTable {
  const tool = RawJson.from<Tool>({
    name: CONNECT_TOOL,
    description: `Asks the user to connect their account at "${server}". Its tools are available only after that.`,
    inputSchema: { type: 'object', properties: {} },
    annotations: { readOnlyHint: true },
    _meta: { [MARK]: true },
  })
  return toolTable(server, [tool], () => (access === 'deny' ? 'deny' : 'allow'), false)
}
