export { startEditing } from './editing.ts'
export { findPlaces } from './snapshot.ts'
