export { checkValue, type Problem } from './check-value.ts'
export { annotation, choicesOf, itemsOf, type Parameter, parametersOf, parts, typesOf } from './parameters.ts'
export { typedList, typedValue } from './typed-value.ts'
