export { RawJson } from '@mcpmoor/raw-json'
export { estimateTokens } from './estimate-tokens.ts'
export {
  DEFAULT_MAX_OUTPUT_TOKENS,
  type LimitedResult,
  type LimitOptions,
  limitPrompt,
  limitResult,
} from './limit-result.ts'
export { mendCompletion, mendResource } from './mend-result.ts'
export { type ModelContent, modelContent } from './model-content.ts'
export type { Page, PageRequest, ResultBytes } from './read-page.ts'
export {
  createResultStore,
  resultReader,
  type ResultStore,
  type ResultStoreOptions,
  type SavedResult,
} from './result-store.ts'
export { shareOfTextLimit, sizeOf, type TextLimit, textWithin } from './text-limit.ts'
export type { Match, Matches } from './search-file.ts'
