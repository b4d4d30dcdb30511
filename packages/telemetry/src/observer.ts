// The names and values are those of OpenTelemetry's semantic conventions for MCP.
import { McpmoorError, redact } from '@mcpmoor/diagnostics'
import { type Observed, type Observer, type Outcome, PRODUCT, RpcError, type Trace } from '@mcpmoor/host'
import {
  type Attributes,
  defaultTextMapGetter,
  defaultTextMapSetter,
  type MeterProvider,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
  type TracerProvider,
} from '@opentelemetry/api'
import { W3CTraceContextPropagator } from '@opentelemetry/core'

const BUCKET_SECONDS = [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300]
/** A client chooses the names that it asks for. */
const MAX_NAME = 200

const propagator = new W3CTraceContextPropagator()
const contextOf = (carrier: unknown) => propagator.extract(ROOT_CONTEXT, carrier ?? {}, defaultTextMapGetter)

function addressOf(url: string | undefined): Attributes {
  if (!url || !URL.canParse(url)) return {}
  const { hostname, port, protocol } = new URL(url)
  return { 'server.address': hostname, 'server.port': Number(port) || (protocol.endsWith('s:') ? 443 : 80) }
}

/** Those that metrics carry too, so none has many values. */
function attributesOf({ method, server, name, peer: { transport, revision, url } }: Observed): Attributes {
  const target = name?.slice(0, MAX_NAME)
  return {
    'mcp.method.name': method.slice(0, MAX_NAME),
    ...(method === 'tools/call' && { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': target }),
    ...(method === 'prompts/get' && { 'gen_ai.prompt.name': target }),
    ...(revision && { 'mcp.protocol.version': revision }),
    ...(transport && { 'network.transport': transport === 'stdio' ? 'pipe' : 'tcp' }),
    ...(transport && transport !== 'stdio' && { 'network.protocol.name': transport === 'ws' ? 'websocket' : 'http' }),
    ...(server && { 'mcpmoor.server.name': server }),
    ...addressOf(url),
  }
}

/** An error's message is left out, since it may repeat the arguments. */
function failureOf(outcome: Outcome): Attributes | undefined {
  if ('result' in outcome)
    return outcome.result.get('isError')?.value === true ? { 'error.type': 'tool_error' } : undefined
  const { error } = outcome
  if (error instanceof RpcError)
    return { 'error.type': String(error.rpcCode), 'rpc.response.status_code': String(error.rpcCode) }
  return { 'error.type': error instanceof McpmoorError ? error.code : '_OTHER' }
}

/** Records a span and a duration for each request that a gateway receives, and for each operation of a host. */
export function telemetryObserver(providers: { tracing?: TracerProvider; metrics?: MeterProvider }): Observer {
  const tracer = providers.tracing?.getTracer(PRODUCT.name, PRODUCT.version)
  const meter = providers.metrics?.getMeter(PRODUCT.name, PRODUCT.version)
  const histogram = (side: string) =>
    meter?.createHistogram(`mcp.${side}.operation.duration`, {
      unit: 's',
      advice: { explicitBucketBoundaries: BUCKET_SECONDS },
    })
  const durations = { inbound: histogram('server'), outbound: histogram('client') }
  /** The traces that stand for spans of ours. */
  const own = new WeakSet<Trace>()

  function startSpan(observed: Observed, attributes: Attributes) {
    if (!tracer) return {}
    const { method, name = '', direction, id, principal } = observed
    const ambient = contextOf(observed.trace)
    const isChild = observed.trace && own.has(observed.trace)
    const sent = isChild ? undefined : contextOf(observed.params.get('_meta')?.value)
    // The context in `_meta` is the parent, and that of the HTTP request is then a link.
    const parent = sent && trace.getSpanContext(sent) ? sent : ambient
    const linked = parent === ambient ? undefined : trace.getSpanContext(ambient)
    const target = attributes['gen_ai.tool.name'] ?? attributes['gen_ai.prompt.name']
    const span = tracer.startSpan(
      [attributes['mcp.method.name'], target].filter(Boolean).join(' '),
      {
        kind: direction === 'inbound' ? SpanKind.SERVER : SpanKind.CLIENT,
        links: linked && [{ context: linked }],
        attributes: {
          ...attributes,
          'jsonrpc.request.id': id?.slice(0, MAX_NAME),
          'mcp.resource.uri': method.startsWith('resources/') && name ? redact(name.slice(0, 2000)) : undefined,
          'user.id': principal?.id,
        },
      },
      parent,
    )
    const carrier: Trace = {}
    propagator.inject(trace.setSpan(parent, span), carrier, defaultTextMapSetter)
    own.add(carrier)
    return { span, carrier }
  }

  return (observed) => {
    // A request that was turned away before it was read has no method.
    if (!observed.method) return undefined
    const began = performance.now()
    const attributes = attributesOf(observed)
    const { span, carrier } = startSpan(observed, attributes)
    return {
      trace: carrier,
      end(outcome) {
        const failure = failureOf(outcome)
        if (failure) span?.setAttributes(failure).setStatus({ code: SpanStatusCode.ERROR })
        span?.end()
        durations[observed.direction]?.record((performance.now() - began) / 1000, { ...attributes, ...failure })
      },
    }
  }
}
