import { mkdirSync } from 'node:fs'
import { makePlan, type Plan } from '@mcpmoor/scopes'
import { dropFilledWarnings } from './filled-warnings.ts'
import { readEnvFiles } from './env-files.ts'
import type { PlanOptions } from './options.ts'
import { Reading } from './reading.ts'
import { takeSnapshot } from './snapshot.ts'

export interface Loaded {
  plan: Plan
  reading: Reading
}

/** Lets `watchPlan` carry on from the plan that its caller holds, so that no change in between is missed. */
export const lastLoaded = new WeakMap<PlanOptions, Loaded>()

/** A plugin may count on the folder that it names. */
function makePluginFolders({ servers }: Plan): void {
  for (const { plugin, verdict, entry } of servers) {
    if (!plugin || verdict.kind !== 'ready' || !JSON.stringify(entry).includes('${CLAUDE_PLUGIN_DATA')) continue
    try {
      mkdirSync(plugin.data, { recursive: true })
    } catch {
      // The server says so itself if it needs the folder, and the other servers do not.
    }
  }
}

export async function load(options: PlanOptions, earlier?: Reading): Promise<Loaded> {
  const reading = new Reading(earlier)
  const snapshot = await takeSnapshot(options, reading)
  let plan = makePlan(snapshot)
  const envFiles = await readEnvFiles(reading, plan)
  if (envFiles) plan = makePlan({ ...snapshot, ...reading.findings(), envFiles })
  makePluginFolders(plan)
  await dropFilledWarnings(plan)
  return { plan, reading }
}

/**
 * Reads the configuration, and says for each server whether it may start. A faulty file is a diagnostic in the plan;
 * only one that the options name is an error.
 *
 * @example const plan = await loadPlan({ cwd: process.cwd(), env: process.env })
 */
export async function loadPlan(options: PlanOptions): Promise<Plan> {
  const loaded = await load(options)
  lastLoaded.set(options, loaded)
  return loaded.plan
}
