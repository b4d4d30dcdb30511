import type { Host, HostOptions } from './api.ts'
import { createHost } from './host.ts'
import { type PlanOptions, loadPlan } from './plan/index.ts'

/** Reads the configuration that applies in `options.cwd`, and gives its host. No server starts before it is needed. */
export async function openHost(options: PlanOptions & HostOptions): Promise<Host> {
  return createHost(await loadPlan(options), { live: true, ...options })
}
