export { typedValue } from '@mcpmoor/tool-schema/arguments'
