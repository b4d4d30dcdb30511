export type { Copied, CopySource } from './copy-files.ts'
export type { Rotation } from './rotate-key.ts'
export { openValkeyStore, type ValkeyOptions, type ValkeyStore } from './valkey-store.ts'
