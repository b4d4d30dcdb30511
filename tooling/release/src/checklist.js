/** Runs named checks, printing a line for each, and `N passed, N failed` at the end. */
export function checklist() {
  const totals = { passed: 0, failed: 0 }
  return {
    /** Says whether it passed. */
    async check(name, task) {
      const start = Date.now()
      try {
        await task()
        console.log(`ok      ${name} (${Math.round((Date.now() - start) / 1000)} s)`)
        totals.passed++
        return true
      } catch (error) {
        console.log(`FAILED  ${name}\n${error.message}`)
        totals.failed++
        return false
      }
    },
    finish() {
      console.log(`${totals.passed} passed, ${totals.failed} failed`)
      if (totals.failed > 0) process.exitCode = 1
    },
  }
}
