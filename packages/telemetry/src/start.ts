import { messageOf, redact } from '@mcpmoor/diagnostics'
import { type Observer, PRODUCT } from '@mcpmoor/host'
import { systemClock, within } from '@mcpmoor/protocol/internal'
import {
  getBooleanFromEnv,
  getNumberFromEnv,
  getStringFromEnv,
  getStringListFromEnv,
  setGlobalErrorHandler,
} from '@opentelemetry/core'
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources'
import { MeterProvider, PeriodicExportingMetricReader } from '@opentelemetry/sdk-metrics'
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base'
import { randomUUID } from 'node:crypto'
import { telemetryObserver } from './observer.ts'

/** A collector that is away must not hold up the exit for longer. */
const LAST_EXPORT_MS = 2000

const EXPORTERS = {
  'http/protobuf': {
    traces: () => import('@opentelemetry/exporter-trace-otlp-proto'),
    metrics: () => import('@opentelemetry/exporter-metrics-otlp-proto'),
  },
  'http/json': {
    traces: () => import('@opentelemetry/exporter-trace-otlp-http'),
    metrics: () => import('@opentelemetry/exporter-metrics-otlp-http'),
  },
  grpc: {
    traces: () => import('./grpc.ts'),
    metrics: () => import('./grpc.ts'),
  },
}

export interface Telemetry {
  observer: Observer
  /** Sends what is left. */
  close(): Promise<void>
}

/** The exporters that the variables ask for, for one signal. */
function exportersFor(signal: 'TRACES' | 'METRICS', warn: (message: string) => void) {
  const setting = (name: string) =>
    getStringFromEnv(`OTEL_EXPORTER_OTLP_${signal}_${name}`) ?? getStringFromEnv(`OTEL_EXPORTER_OTLP_${name}`)
  const wanted = getStringListFromEnv(`OTEL_${signal}_EXPORTER`)?.includes('otlp') ?? setting('ENDPOINT')
  if (!wanted || getBooleanFromEnv('OTEL_SDK_DISABLED')) return undefined
  const protocol = setting('PROTOCOL')?.trim().toLowerCase() ?? 'http/protobuf'
  if (Object.hasOwn(EXPORTERS, protocol)) return EXPORTERS[protocol as keyof typeof EXPORTERS]
  warn(`no ${signal.toLowerCase()} are sent: the OTLP protocol must be one of ${Object.keys(EXPORTERS).join(', ')}`)
  return undefined
}

/** Exports over OTLP as the process's `OTEL_*` variables say. It gives nothing if they ask for no export. */
export async function startTelemetry(warn: (message: string) => void = () => {}): Promise<Telemetry | undefined> {
  const [traces, measures] = await Promise.all([
    exportersFor('TRACES', warn)?.traces(),
    exportersFor('METRICS', warn)?.metrics(),
  ])
  if (!traces && !measures) return undefined
  let told: string | undefined
  setGlobalErrorHandler((error) => {
    const message = `telemetry was not sent: ${redact(messageOf(error))}`
    if (message !== told) warn((told = message))
  })
  // Replicas report the same series, which only this id tells apart.
  const service = {
    'service.name': PRODUCT.name,
    'service.version': PRODUCT.version,
    'service.instance.id': randomUUID(),
  }
  const resource = defaultResource()
    .merge(resourceFromAttributes(service))
    .merge(detectResources({ detectors: [envDetector] }))
  const tracing =
    traces &&
    new BasicTracerProvider({ resource, spanProcessors: [new BatchSpanProcessor(new traces.OTLPTraceExporter())] })
  const exportIntervalMillis = Math.max(1, getNumberFromEnv('OTEL_METRIC_EXPORT_INTERVAL') ?? 60_000)
  const timeout = getNumberFromEnv('OTEL_METRIC_EXPORT_TIMEOUT') ?? 30_000
  const exportTimeoutMillis = Math.max(1, Math.min(exportIntervalMillis, timeout))
  const metrics =
    measures &&
    new MeterProvider({
      resource,
      readers: [
        new PeriodicExportingMetricReader({
          exporter: new measures.OTLPMetricExporter(),
          exportIntervalMillis,
          exportTimeoutMillis,
        }),
      ],
    })
  return {
    observer: telemetryObserver({ tracing, metrics }),
    async close() {
      const sent = Promise.allSettled([tracing?.shutdown(), metrics?.shutdown()])
      await within(sent, systemClock, LAST_EXPORT_MS)
    },
  }
}
