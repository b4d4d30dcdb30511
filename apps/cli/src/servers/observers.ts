import type { HandlerOptions } from '@mcpmoor/serve'
import { openAuditLog } from '@mcpmoor/serve/audit'
import type { Invocation } from '../framework/context.ts'
import { pathOf } from '../framework/path-of.ts'

const ASKS_FOR_EXPORT = /^OTEL_(EXPORTER_OTLP_(TRACES_|METRICS_)?ENDPOINT|(TRACES|METRICS)_EXPORTER)$/

/** The options of a gateway for `--audit` and the `OTEL_*` variables. */
export async function observersOf(cli: Invocation): Promise<Pick<HandlerOptions, 'observers' | 'isReady'>> {
  const [file, payloads] = [cli.value('audit'), cli.flag('audit-payloads')]
  const { warn } = cli.out
  const audit = file === undefined ? undefined : openAuditLog(pathOf(cli, file), { payloads, warn })
  const exports = Object.keys(cli.env).some((name) => ASKS_FOR_EXPORT.test(name))
  const telemetry = exports ? await (await import('@mcpmoor/telemetry')).startTelemetry(warn) : undefined
  cli.onExit(async () => {
    // The calls that closing has cut off report their end first.
    await new Promise(setImmediate)
    audit?.flush()
    await telemetry?.close()
  })
  const observers = [telemetry, audit].flatMap((used) => used?.observer ?? [])
  return { observers: observers.length > 0 ? observers : undefined, isReady: audit && (() => audit.flush()) }
}
