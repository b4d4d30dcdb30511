/** Given to each chunk by `chunk-loader.cjs`. */
declare const saveCompiledCode: () => void

export function setV8Flags(flags: string): void {
  saveCompiledCode()
  process.getBuiltinModule('node:v8').setFlagsFromString(flags)
}
