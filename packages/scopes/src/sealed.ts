import type { KeyObject } from 'node:crypto'
import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Plan } from './plan.ts'
import type { Policy } from './policy.ts'

type Table = Readonly<Record<string, string>>

/** The part of a plan that holds secrets. It is JSON data. */
export interface Sealed {
  /** The environment with the settings' `env` blocks. */
  variables: Table
  /** What those blocks alone set. */
  settingsEnv: Table
  /** By `envFilePath()`. */
  envFiles: Record<string, Table>
  /** By the plugin's id. */
  pluginOptions: Record<string, Table>
  policy: Policy
  ignoreCase: boolean
}

/** By plan, and by key for the copies of a plan. */
const opened = new WeakMap<object, Sealed>()

/**
 * Adds the field `sealed`. A key object is what spreading and `structuredClone` both carry over, and what neither
 * `JSON.stringify` nor `console.log` looks into. It is made for the first copy, since `node:crypto` is slow to load.
 */
export function seal<T extends object>(fields: T, content: Sealed): T & Pick<Plan, 'sealed' | 'variables'> {
  let key: KeyObject | undefined
  function get() {
    key ??= process.getBuiltinModule('node:crypto').createSecretKey(JSON.stringify(content), 'utf8')
    opened.set(key, content)
    return key
  }
  opened.set(fields, content)
  Object.defineProperty(fields, 'variables', { value: content.variables })
  return Object.defineProperty(fields, 'sealed', { get, enumerable: true }) as T & Pick<Plan, 'sealed' | 'variables'>
}

export function unseal(plan: Pick<Plan, 'sealed'>): Sealed {
  const known = opened.get(plan) ?? opened.get(plan.sealed)
  if (known) return known
  const key = plan.sealed as KeyObject | undefined
  if (!(key instanceof process.getBuiltinModule('node:crypto').KeyObject)) {
    throw new McpmoorError(
      'usage',
      'this copy of a plan has lost its variables and its policy, as one made through JSON does',
      {
        hint: 'copy a plan with { ...plan } or structuredClone(plan), or load it again',
      },
    )
  }
  const content = JSON.parse(key.export().toString()) as Sealed
  opened.set(key, content)
  return content
}

/** The environment with the settings' `env` blocks. It holds secrets. */
export const variablesOf = (plan: Pick<Plan, 'sealed'>): Table => unseal(plan).variables

/** A copy of a plan with some of its fields, or its variables, replaced. */
export function changePlan(plan: Plan, { variables, ...changes }: Partial<Plan> & { variables?: Table } = {}): Plan {
  const names = Object.keys(plan).filter((name) => name !== 'sealed') as (keyof Plan)[]
  const fields = Object.fromEntries(names.map((name) => [name, plan[name]])) as unknown as Plan
  return seal({ ...fields, ...changes }, { ...unseal(plan), ...(variables && { variables }) })
}
