export { FORWARDED, withoutUnset } from './foreign-syntax.ts'
export { isToolchainVariable } from './kinds.ts'
