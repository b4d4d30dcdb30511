import type { Diagnostic } from '@mcpmoor/diagnostics'
import type { Invocation } from '../framework/context.ts'
import { diagnosticLine, withHint } from './remedy.ts'

/** Tells of each diagnostic on stderr; of a `debug` one only under `--debug`. */
export function reportDiagnostics({ out }: Invocation, diagnostics: Diagnostic[]): void {
  for (const diagnostic of diagnostics) {
    const line = diagnosticLine(diagnostic)
    if (diagnostic.severity === 'error') out.error(line)
    else if (diagnostic.severity === 'warning') out.warn(line)
    else out.debug(line)
  }
}

/** A fault of a server: its place, what is wrong, and the fix. */
export const faultLine = (fault: Diagnostic): string =>
  withHint(fault.field ? `${fault.field}: ${fault.message}` : fault.message, fault)

export const countOf = (notes: Diagnostic[], kind: Diagnostic['severity']): number =>
  notes.filter(({ severity }) => severity === kind).length
