export { pretty, singleLine } from './layout.ts'
export { isObject, RawJson, scalarText, stringify } from './raw-json.ts'
