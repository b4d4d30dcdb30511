import { cachedToolNames } from '@mcpmoor/host'
import { loadPlan } from '@mcpmoor/loader'
import type { Input, Invocation } from '../framework/context.ts'
import { planOptions } from '../servers/plan-options.ts'

/** A name that starts with `-` would become an option, `~` or `=` a path, and a control character would act on the terminal. */
const isPlain = (name: string) => /^[^-~=]/.test(name) && !/[\p{Cc}\p{Cf}\u2028\u2029]/u.test(name)

/** The servers under the options of the line that is being typed or, for `server`, its tools. Nothing is started. */
export async function knownNames(cli: Invocation, given: Map<string, string[]>, server?: string): Promise<string[]> {
  const values = (name: string) =>
    (given.get(name) ?? []).map((value) => value.replace(/^~(?=\/|$)/, () => cli.env.HOME ?? '~'))
  const input: Input = { args: [], values, value: (name) => values(name)[0], flag: (name) => given.has(name) }
  const plan = await loadPlan(planOptions(Object.assign(Object.create(cli) as Invocation, input)))
  const named = plan.servers.find(({ name }) => name === server)
  const names =
    server === undefined ? plan.servers.map(({ name }) => name) : named ? await cachedToolNames(plan, named) : []
  return names.filter(isPlain)
}
