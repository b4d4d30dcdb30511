import type { Progress } from '@mcpmoor/protocol'
import { Cancellation } from '@mcpmoor/protocol/internal'
import type { RawJson } from '@mcpmoor/raw-json'
import type { RequestOptions } from '../api.ts'

/**
 * The options of a call that can outlive the request that made it. While a request is attached, its signal stops the
 * call and its audience hears from it; a later request may take its place.
 */
export class ModelCall implements RequestOptions, Record<keyof RequestOptions, unknown> {
  readonly principal: RequestOptions['principal']
  readonly client: RequestOptions['client']
  readonly trace: RequestOptions['trace']
  readonly params: RawJson | undefined
  readonly timeoutMs: number | undefined
  readonly checkTool: RequestOptions['checkTool']
  /** The latest report. */
  progress: RawJson<Progress> | undefined
  /** Is told of each report. */
  onReport: (() => void) | undefined
  /** Settles when the latest question to a person or model is answered. Absent while none is open. */
  question: Promise<unknown> | undefined
  readonly signal = new Cancellation()
  #request: RequestOptions
  #attached = true

  constructor(request: RequestOptions, checkTool?: RequestOptions['checkTool']) {
    this.checkTool = checkTool
    this.principal = request.principal
    this.trace = request.trace
    this.client = request.client
    this.params = request.params
    this.timeoutMs = request.timeoutMs
    this.#request = request
    if (request.signal?.aborted) this.stop()
    request.signal?.addEventListener('abort', this.stop)
  }

  get audience() {
    return this.#request.audience
  }

  get awaySince() {
    return this.#attached ? this.#request.awaySince : undefined
  }

  readonly stop = (): void => this.signal.abort()

  readonly onProgress = (progress: RawJson<Progress>): void => {
    this.progress = progress
    this.onReport?.()
    if (this.#attached) this.#request.onProgress?.(progress)
  }

  onQuestion(answered: Promise<unknown>): void {
    const question = Promise.allSettled([this.question, answered]).then(() => {
      if (this.question === question) this.question = undefined
    })
    this.question = question
    this.#request.onQuestion?.(answered)
  }

  /** Lets `request` follow the call. Giving up that request does not stop it. */
  follow(request: RequestOptions): void {
    this.#request = request
    this.#attached = true
  }

  detach(): void {
    this.#attached = false
    this.#request.signal?.removeEventListener('abort', this.stop)
  }
}
