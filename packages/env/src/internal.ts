export { FORWARDED, withoutUnset } from './foreign-syntax.ts'
export { anyOf, isToolchainVariable } from './kinds.ts'
