import { envFilePath, type Plan, type Snapshot } from '@mcpmoor/scopes'
import type { Reading } from './reading.ts'

/** Reads the `envFile` of each server that may start. An entry that is not approved cannot make us open a file. */
export async function readEnvFiles(reading: Reading, plan: Plan): Promise<Snapshot['envFiles']> {
  const files = plan.servers.flatMap((server) => (server.verdict.kind === 'ready' && envFilePath(plan, server)) || [])
  if (files.length === 0) return undefined
  // Node 20's own `parseEnv` takes an indented comment for a variable, and joins a stray line to the next name.
  const { default: dotenv } = await import('dotenv')
  const source = { kind: 'variables', parse: (text: string) => ({ value: dotenv.parse(text) }) }
  return new Map(
    files.map((file) => {
      const variables = reading.read(file, source)
      return [file, variables ?? `its envFile ${file} ${reading.look(file) ? 'cannot be read' : 'does not exist'}`]
    }),
  )
}
