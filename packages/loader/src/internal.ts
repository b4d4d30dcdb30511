export { startEditing } from './editing.ts'
export { findPlaces } from './snapshot.ts'
export { approvePin, lockPlace } from './locks.ts'

// For code that every call loads. With the index, a bundler that splits its output would load the editing code too.
export type { Plan, PlannedServer } from '@mcpmoor/scopes'
export { decidingVariables } from './deciding-variables.ts'
export { loadPlan } from './load-plan.ts'
export type { PlanOptions } from './options.ts'
export { rootUris } from './root-uris.ts'
export { watchPlan } from './watch-plan.ts'
