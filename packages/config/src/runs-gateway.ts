import type { Entry } from './entry.ts'

const PROGRAM = /(^|[\\/\s])mcpmoor(@\S*|\.\w+)?$/

/** Whether an entry runs `mcpmoor serve`, directly or through `npx`, `node` or the like. */
export function runsGateway(entry: Entry): boolean {
  if (entry.type !== 'stdio') return false
  const words = [entry.command, ...(entry.args ?? [])]
  const program = words.findIndex((word) => PROGRAM.test(word))
  return program >= 0 && words.includes('serve', program)
}
