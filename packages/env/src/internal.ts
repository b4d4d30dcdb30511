export { FORWARDED, withoutUnset } from './foreign-syntax.ts'
