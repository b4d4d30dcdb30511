export { pretty, singleLine } from './layout.ts'
export { isObject, RawJson, stringify } from './raw-json.ts'
