import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { TestRunner } from 'vitest'

/** On Windows, skips the rest of the running test, and gives `what` it lacks as the reason. */
export function needsPosix(what) {
  if (process.platform === 'win32') TestRunner.getCurrentTest().context.skip(`Windows has no ${what}`)
}

/**
 * The path of the first of these programs on PATH. Without one, the rest of the running test is skipped, so that Node
 * alone is enough for `npm test`. Under `MCPMOOR_TEST_ALL=1`, which CI sets, it fails instead.
 */
export function needsProgram(...names) {
  const folders = process.env.PATH.split(delimiter)
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync)
  if (found) return found
  if (process.env.MCPMOOR_TEST_ALL === '1') throw new Error(`${names[0]} is not on PATH`)
  TestRunner.getCurrentTest().context.skip(`${names[0]} is not on PATH`)
}
