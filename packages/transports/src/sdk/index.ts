export type { SdkTransportOptions, ServerEntry } from './entry.ts'
export { sdkTransport, type SdkTransport } from './sdk-transport.ts'
