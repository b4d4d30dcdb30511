export { checkValue } from '@mcpmoor/tool-schema/arguments'
