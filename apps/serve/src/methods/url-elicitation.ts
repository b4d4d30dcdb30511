import { McpmoorError } from '@mcpmoor/diagnostics'
import { failureResult } from '@mcpmoor/host/model'
import { type ElicitParams, type ElicitResult, RPC, RpcError } from '@mcpmoor/protocol'
import { withAbortSignal } from '@mcpmoor/protocol/internal'
import { RawJson, scalarText } from '@mcpmoor/raw-json'
import { missingCapability } from '../protocol-versions.ts'
import type { InboundRequest } from '../session/inbound-request.ts'

export const isUrlRequired = (error: unknown): error is RpcError =>
  error instanceof RpcError && error.rpcCode === RPC.urlElicitationRequired

const questionsIn = (error: RpcError) => error.data?.get('elicitations')?.items<ElicitParams>() ?? []

/** The same error for a client of revision 2025-11-25, with the server named in each question. */
export function attributedError({ session: { state } }: InboundRequest, error: RpcError): RpcError {
  const { server } = error
  if (server === undefined) return error
  const questions = questionsIn(error)
  for (const question of questions) state.elicitations.set(scalarText(question.get('elicitationId')?.value), server)
  const elicitations = questions.map((question) => state.attributed(server, question))
  return new RpcError(error.rpcCode, error.serverMessage, {
    server,
    data: questions.length > 0 ? error.data?.with({ elicitations }) : error.data,
  })
}

/**
 * Revision 2026-07-28 has no error that says "open this URL first", so the URLs become its questions. This resolves
 * once the person has agreed to them all, and the request can be made again.
 */
export async function askToOpen(request: InboundRequest, error: RpcError): Promise<void> {
  const { server = '' } = error
  const { elicit } = request.audience
  const questions = questionsIn(error)
  const isWeb = (question: RawJson) => /^https?:\/\//i.test(scalarText(question.get('url')?.value))
  if (questions.length === 0 || !questions.every(isWeb))
    throw new RpcError(RPC.internalError, `"${server}" wants a URL opened, and gave none that is http or https`)
  if (!elicit || !request.capabilities.elicitation?.url)
    throw missingCapability({ elicitation: { url: {} } }, `${error.message}; ${error.hint}`)
  for (const question of questions) {
    const params = question.with({ mode: 'url' })
    const answer = await withAbortSignal(request.signal, (signal) => elicit({ server, params }, signal))
    if (RawJson.from<ElicitResult>(answer).get('action')?.value !== 'accept')
      throw new McpmoorError('denied', `"${server}" needs a page to be opened first, and that was declined`)
  }
}

/** How a request ends when `askToOpen` has failed. A person's no is for the model to read. */
export const declined = ({ method }: InboundRequest, error: unknown): { result: RawJson } | { error: unknown } =>
  method === 'tools/call' && error instanceof McpmoorError && error.code === 'denied'
    ? { result: failureResult(error) }
    : { error }
