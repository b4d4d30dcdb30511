export { type DeferralInput, parseSearchSetting, shouldDefer } from './deferral.ts'
export type { SearchableTool } from './tool-fields.ts'
export { createIndex, type ToolIndex } from './tool-index.ts'
