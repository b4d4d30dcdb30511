import { envFilePath, type Plan, type Snapshot } from '@mcpmoor/scopes'
import type { Reading } from './reading.ts'

/** Reads the `envFile` of each server that may start. An entry that is not approved cannot make us open a file. */
export async function readEnvFiles(reading: Reading, plan: Plan): Promise<Snapshot['envFiles']> {
  const files = plan.servers.flatMap((server) => (server.verdict.kind === 'ready' && envFilePath(plan, server)) || [])
  if (files.length === 0) return undefined
  // Node 20's own `parseEnv` takes an indented comment for a variable, and joins a stray line to the next name.
  const { default: dotenv } = await import('dotenv')
  const parse = (text: string) => {
    // dotenv would cut the password `a#b` short. As in a shell, `#` starts a comment only after a space.
    const variables = Object.entries(
      dotenv.parse(text.replace(/(?<=[^\s"'`#])#+/g, (marks) => '\0'.repeat(marks.length))),
    )
    return { value: Object.fromEntries(variables.map(([name, value]) => [name, value.replaceAll('\0', '#')])) }
  }
  return new Map(
    files.map((file) => {
      const variables = reading.read(file, { kind: 'variables', parse })
      return [file, variables ?? (reading.look(file) ? 'cannot be read' : 'does not exist')]
    }),
  )
}
