import { parseEnv } from 'node:util'
import { envFilePath, type Plan, type Snapshot } from '@mcpmoor/scopes'
import type { Parsed, Reading } from './reading.ts'

const parse = (text: string): Parsed<Record<string, string>> => ({
  value: parseEnv(text.replace(/^\ufeff/, '')) as Record<string, string>,
})

/** Reads the `envFile` of each server that may start. An entry that is not approved cannot make us open a file. */
export function readEnvFiles(reading: Reading, plan: Plan): NonNullable<Snapshot['envFiles']> {
  const files = plan.servers.flatMap((server) => (server.verdict.kind === 'ready' && envFilePath(plan, server)) || [])
  return new Map(
    files.map((file) => {
      const variables = reading.read(file, { kind: 'variables', parse })
      return [file, variables ?? `its envFile ${file} ${reading.look(file) ? 'cannot be read' : 'does not exist'}`]
    }),
  )
}
