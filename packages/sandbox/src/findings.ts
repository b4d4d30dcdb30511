import { type Diagnostic, messageOf } from '@mcpmoor/diagnostics'
import { type Definition, type Plan, variablesOf } from '@mcpmoor/scopes'
import { sandboxProblem } from './run.ts'
import { savedDenials } from './saved-denials.ts'
import { dataFolder, writtenSettings } from './server.ts'

const problems = new WeakMap<Plan, ReturnType<typeof sandboxProblem>>()

/** For a server that asks for a sandbox: that none can be had, or what it was denied before its latest failures. */
export async function sandboxFindings(plan: Plan, server: Definition): Promise<Diagnostic[]> {
  const place = { server: server.name, file: server.file, line: server.line }
  const name = JSON.stringify(server.name)
  if (!problems.has(plan)) problems.set(plan, sandboxProblem(variablesOf(plan)))
  const problem = await problems.get(plan)
  if (problem) {
    return [
      {
        ...place,
        severity: 'error',
        code: 'no-sandbox',
        message: `${name} does not start, since ${problem.message}`,
        hint: problem.hint,
      },
    ]
  }
  const warning = { ...place, severity: 'warning', code: 'sandbox-denial' } as const
  try {
    const denials = savedDenials(dataFolder(plan, server), writtenSettings(server))
    return denials.map(({ message, hint }) => ({ ...warning, message: `${name} failed after ${message}`, hint }))
  } catch (error) {
    return [{ ...warning, message: messageOf(error) }]
  }
}
