export { startEditing } from './editing.ts'
export { findPlaces } from './snapshot.ts'
export { approvePin, lockPlace } from './locks.ts'
