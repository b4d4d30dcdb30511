import { type ErrorDetails, McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import { isObject, type RawJson, stringify } from '@mcpmoor/raw-json'

export const RPC = {
  parseError: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internalError: -32603,
  resourceNotFound: -32002,
  headerMismatch: -32020,
  missingCapability: -32021,
  unsupportedRevision: -32022,
  urlElicitationRequired: -32042,
} as const

/** The error of a JSON-RPC response, received or to be sent. */
export class RpcError extends McpmoorError {
  override readonly name = 'RpcError'
  readonly rpcCode: number
  /** The message as it stands in the response. */
  readonly serverMessage: string
  readonly data: RawJson | undefined

  constructor(rpcCode: number, serverMessage: string, details: ErrorDetails & { data?: RawJson } = {}) {
    const from = details.server === undefined ? '' : `"${details.server}" answered with `
    super('server-error', `${from}error ${rpcCode}: ${serverMessage}`, details)
    this.rpcCode = rpcCode
    this.serverMessage = serverMessage
    this.data = details.data
  }

  /** Reads the `error` member of a response, whatever its shape. */
  static from(error: RawJson): RpcError {
    const { code, message } = isObject(error.value) ? error.value : { code: undefined, message: error.value }
    return new RpcError(
      typeof code === 'number' ? code : RPC.internalError,
      typeof message === 'string' ? message : error.text,
      { data: error.get('data') },
    )
  }
}

/** The text of a response. `id` is the request's own text, so that a big integer comes back as it went. */
export const resultText = (id: string, result: unknown): string =>
  `{"jsonrpc":"2.0","id":${id},"result":${stringify(result)}}`

export function errorText(id: string, error: unknown): string {
  const body =
    error instanceof RpcError
      ? { code: error.rpcCode, message: error.serverMessage, data: error.data }
      : { code: RPC.internalError, message: messageOf(error) }
  return `{"jsonrpc":"2.0","id":${id},"error":${stringify(body)}}`
}

export const notificationText = (method: string, params?: unknown): string =>
  stringify({ jsonrpc: '2.0', method, params })

export const requestText = (id: number, method: string, params: unknown): string =>
  `{"jsonrpc":"2.0","id":${id},"method":${stringify(method)},"params":${stringify(params)}}`
