import type { Diagnostic } from '@mcpmoor/diagnostics'
import { type Plan, type PlannedServer, resolveLaunch, shownServer } from '@mcpmoor/scopes'
import { programFault } from './programs.ts'
import { unfilledVariables } from '@mcpmoor/credentials'

/** What other commands mention only under `--debug` is a warning here. */
const raised = (note: Diagnostic): Diagnostic => (note.severity === 'debug' ? { ...note, severity: 'warning' } : note)

const concerns = ({ server, file }: Diagnostic, planned: PlannedServer) =>
  server === planned.name && (file === undefined || file === planned.file)

/** The trouble that belongs to no server of the plan: files that are faulty or misplaced, and entries that did not load. */
export function planFindings(plan: Plan): Diagnostic[] {
  const servers = [...plan.servers, ...plan.waiting]
  return plan.diagnostics.filter((note) => !servers.some((server) => concerns(note, server))).map(raised)
}

/** What is wrong with one server, as far as that can be told without starting it. */
export async function serverFindings(plan: Plan, server: PlannedServer): Promise<Diagnostic[]> {
  const { name, file, line, verdict } = server
  const notes = plan.diagnostics.filter((note) => concerns(note, server)).map(raised)
  if (verdict.kind !== 'ready' && verdict.kind !== 'pending') return notes

  const unfilled = await unfilledVariables(plan, server)
  const findings = notes.filter(
    ({ code, message }) =>
      code !== 'missing-variable' || unfilled.some((variable) => message.includes(` ${variable},`)),
  )
  const [launch, { entry }] = [resolveLaunch(plan, server), shownServer(server)]
  if (launch.type !== 'stdio' || entry.type !== 'stdio' || `${launch.command}${launch.cwd}`.includes('${'))
    return findings
  if (launch.sandbox) findings.push(...(await (await import('@mcpmoor/sandbox')).sandboxFindings(plan, server)))
  const fault = programFault(launch, entry.command)
  if (fault)
    findings.push({
      ...fault,
      severity: 'error',
      message: `${JSON.stringify(name)} ${fault.message}`,
      server: name,
      file,
      line,
    })
  return findings
}
