import path from 'node:path'
import { existsSync, mkdirSync } from 'node:fs'
import { attempt } from '@mcpmoor/diagnostics'
import { envFilePath, makePlan, type Plan, type Snapshot } from '@mcpmoor/scopes'
import type { PlanOptions } from './options.ts'
import { unpackBundles } from './plugin-bundles.ts'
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
    // If this fails, the server says so itself when it needs the folder, and the other servers do not.
    attempt(() => mkdirSync(plugin.data, { recursive: true }))
  }
}

export async function load(options: PlanOptions, earlier?: Reading): Promise<Loaded> {
  const reading = new Reading(earlier)
  const snapshot = await takeSnapshot(options, reading)
  let plan = makePlan(snapshot)
  const envFiles = await readEnvFiles(reading, plan)
  if (envFiles) plan = makePlan({ ...snapshot, ...reading.findings(), envFiles })
  await unpackBundles(plan)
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

/** Reads the `envFile` of each server that may start. An entry that is not approved cannot make us open a file. */
async function readEnvFiles(reading: Reading, plan: Plan): Promise<Snapshot['envFiles']> {
  const files = plan.servers.flatMap((server) => (server.verdict.kind === 'ready' && envFilePath(plan, server)) || [])
  if (files.length === 0) return undefined
  const { parseEnvFile } = await import('@mcpmoor/config/env-file')
  const parse = (text: string) => ({ value: parseEnvFile(text) })
  return new Map(
    files.map((file) => {
      const variables = reading.read(file, { kind: 'variables', parse })
      return [file, variables ?? (reading.look(file) ? 'cannot be read' : 'does not exist')]
    }),
  )
}

/** Takes out the warnings about missing variables that a stored secret fills. It reads no secret. */
async function dropFilledWarnings(plan: Plan): Promise<void> {
  const warnings = plan.diagnostics.filter(({ code }) => code === 'missing-variable')
  if (warnings.length === 0 || !existsSync(path.join(plan.folders.state, 'credentials'))) return
  const { listSecrets } = await import('@mcpmoor/credentials')
  for (const server of plan.servers) {
    const own = warnings.filter((warning) => warning.server === server.name)
    // Damage is reported on connecting.
    const stored = own.length === 0 ? [] : await listSecrets(plan, server).catch(() => [])
    const filled = own.filter(({ message }) => stored.some(({ name }) => message.includes(` variable ${name},`)))
    plan.diagnostics = plan.diagnostics.filter((diagnostic) => !filled.includes(diagnostic))
  }
}
