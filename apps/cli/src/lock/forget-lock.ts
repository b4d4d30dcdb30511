import { existsSync } from 'node:fs'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { findPlaces, lockPlace } from '@mcpmoor/loader/internal'
import type { Definition } from '@mcpmoor/scopes'
import { withHint } from '../display/remedy.ts'
import type { Invocation } from '../framework/context.ts'
import { planOptions } from '../servers/plan-options.ts'

/** Removes the lock of a server whose entry is gone. That is done by then, so a failure here is a warning. */
export async function forgetLock(cli: Invocation, server: Pick<Definition, 'name' | 'scope' | 'file'>): Promise<void> {
  const place = lockPlace(server, findPlaces(planOptions(cli)).folders)
  if (!existsSync(place.file)) return
  const { saveLocks } = await import('@mcpmoor/lock/edit')
  await saveLocks(place, new Map([[server.name, undefined]])).catch((error: unknown) => {
    if (!(error instanceof McpmoorError)) throw error
    cli.out.warn(withHint(`its lock was not removed: ${error.message}`, error))
  })
}
