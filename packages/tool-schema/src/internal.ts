// For code that every call loads. A bundler that splits its output would put all that the index reaches beside it.
export { adaptPrompt } from './known-fields.ts'
export { qualifiedName } from './tool-names.ts'
