/** Optimize about six times sooner, and inline less, so that the compiler's own work does not hold up a burst. */
const FLAGS = '--interrupt-budget=10000 --max-inlined-bytecode-size-cumulative=200'

/**
 * Node 20 has no middle tier in its compiler, so a call's path runs at half speed for its first 2,000 calls. Later
 * versions have that tier, and other flags.
 */
export function optimizeEarly(): void {
  if (process.versions.v8.startsWith('11.')) process.getBuiltinModule('node:v8').setFlagsFromString(FLAGS)
}
