export { telemetryObserver } from './observer.ts'
export { startTelemetry, type Telemetry } from './start.ts'
