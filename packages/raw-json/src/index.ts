export { pretty, singleLine } from './layout.ts'
export { isObject, isTrue, RawJson, scalarText, sortKeys, stringify, wellFormed } from './raw-json.ts'
