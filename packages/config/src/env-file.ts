// Node 20's own `parseEnv` takes an indented comment for a variable, and joins a stray line to the next name.
import dotenv from 'dotenv'

/** The variables in the text of an entry's `envFile`. */
export function parseEnvFile(text: string): Record<string, string> {
  // dotenv would cut the password `a#b` short. As in a shell, `#` starts a comment only after a space.
  const variables = dotenv.parse(text.replace(/(?<=[^\s"'`#])#+/g, (marks) => '\0'.repeat(marks.length)))
  return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, value.replaceAll('\0', '#')]))
}
