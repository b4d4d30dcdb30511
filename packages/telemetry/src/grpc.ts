// These two are CommonJS only. A bundler keeps their names in a static import, but not in a dynamic one.
export { OTLPMetricExporter } from '@opentelemetry/exporter-metrics-otlp-grpc'
export { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-grpc'
