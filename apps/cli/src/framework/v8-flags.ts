/** Given to each chunk by `chunk-loader.cjs`. The benchmark also runs the source, which has none. */
declare const saveCompiledCode: (() => void) | undefined

export function setV8Flags(flags: string): void {
  if (typeof saveCompiledCode === 'function') saveCompiledCode()
  process.getBuiltinModule('node:v8').setFlagsFromString(flags)
}
