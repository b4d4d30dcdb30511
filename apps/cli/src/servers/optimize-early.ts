/**
 * Node 20 has no middle tier in its compiler, so a call's path runs at half speed for its first 2,000 calls. This has
 * it optimized about four times sooner. Later versions have that tier, and not this flag.
 */
export function optimizeEarly(): void {
  if (process.versions.v8.startsWith('11.'))
    process.getBuiltinModule('node:v8').setFlagsFromString('--interrupt-budget=16000')
}
