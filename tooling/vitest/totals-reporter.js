/** Ends a run with the line `N passed, N failed`. A file that cannot load and a stray error each count as a failure. */
export class TotalsReporter {
  onTestRunEnd(modules, unhandledErrors) {
    const states = modules.flatMap((module) => [...module.children.allTests()].map((test) => test.result().state))
    const count = (wanted) => states.filter((state) => state === wanted).length
    const failed = count('failed') + unhandledErrors.length + modules.filter((module) => module.errors().length).length
    const skipped = count('skipped') ? `, ${count('skipped')} skipped` : ''
    console.log(`${count('passed')} passed, ${failed} failed${skipped}`)
  }
}
