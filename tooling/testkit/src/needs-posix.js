import { TestRunner } from 'vitest'

/** On Windows, skips the rest of the running test, and gives `what` it lacks as the reason. */
export function needsPosix(what) {
  if (process.platform === 'win32') TestRunner.getCurrentTest().context.skip(`Windows has no ${what}`)
}
