import { McpmoorError } from '@mcpmoor/diagnostics'
import { RPC } from '@mcpmoor/protocol'
import { HttpError } from '../http/http-error.ts'

/** The refusal of a request for which the store, or its owner, could not be reached. */
export const notRun = (error: unknown): unknown =>
  error instanceof McpmoorError && !(error instanceof HttpError)
    ? new HttpError(503, `the request was not run: ${error.message}`, {
        code: RPC.internalError,
        headers: { 'retry-after': '1' },
      })
    : error
