import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Tool } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import { hasAllowRule, toolAccess } from '@mcpmoor/scopes'
import { qualifiedName } from '@mcpmoor/tool-schema'
import type { Host, Listed, RequestOptions } from '../api.ts'
import { confirmationFor } from '../connection/tool-table.ts'

const REASON = 'a script wants to use it, and a yes covers every call of this tool until that script ends'

const keyOf = ({ server, definition }: Listed<Tool>) => `${server}\0${definition.value.name}`

/** Which tools one run of a script may use. A person sees no call that a script makes, unless asked. */
export class ScriptPermissions {
  readonly #host: Host
  readonly #request: RequestOptions
  readonly #questions = new Map<string, Promise<unknown>>()
  readonly #answers = new Map<string, boolean>()

  constructor(host: Host, request: RequestOptions) {
    this.#host = host
    this.#request = request
  }

  /** Whether the tool needs a yes that somebody could give, and has had no answer yet. */
  isOpen(listed: Listed<Tool>): boolean {
    return this.#needsYes(listed) && !this.#answers.has(keyOf(listed)) && Boolean(this.#confirmer)
  }

  /** Asks about a tool that `isOpen`. Calls that start side by side share one question. */
  async ask(listed: Listed<Tool>, args: RawJson, signal: AbortSignal): Promise<void> {
    const key = keyOf(listed)
    let question = this.#questions.get(key)
    if (!question) {
      const asked = { server: listed.server, tool: listed.definition.value.name, arguments: args, reason: REASON }
      question = Promise.resolve(this.#confirmer?.(asked, signal))
        .then((yes) => this.#answers.set(key, Boolean(yes)))
        .finally(() => this.#questions.delete(key))
      this.#questions.set(key, question)
      this.#request.onQuestion?.(question)
    }
    await question
  }

  /** Throws unless the tool may run now. */
  check(listed: Listed<Tool>): void {
    const answer = this.#answers.get(keyOf(listed))
    if (answer || !this.#needsYes(listed)) return
    const [server, tool] = [listed.server, listed.definition.value.name]
    const refusal = `"${tool}" of "${server}" was not run`
    if (answer === false) throw new McpmoorError('denied', `${refusal}: it was not approved`, { server })
    if (this.isOpen(listed)) throw new McpmoorError('denied', `${refusal}: a script needs a yes for it`, { server })
    throw new McpmoorError('denied', `${refusal}: it is not read-only, and there is nobody to ask`, {
      server,
      hint: `use call_tool, or ask the user to add "${qualifiedName(server, tool)}" to permissions.allow`,
    })
  }

  get #confirmer() {
    const { audience: own, principal } = this.#request
    const audience = own ?? (principal ? this.#host.forPrincipal(principal) : this.#host).audience
    return audience?.confirm?.bind(audience)
  }

  #needsYes({ server, definition }: Listed<Tool>): boolean {
    const { plan } = this.#host
    const { name, annotations } = definition.value
    if (annotations?.readOnlyHint === true || hasAllowRule(plan, server, name)) return false
    // The chain asks about these on each call.
    return !confirmationFor(definition.value, toolAccess(plan, { name: server }, name))
  }
}
