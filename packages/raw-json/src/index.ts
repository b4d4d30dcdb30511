export { pretty, singleLine } from './layout.ts'
export { isObject, isTrue, RawJson, scalarText, stringify, wellFormed } from './raw-json.ts'
