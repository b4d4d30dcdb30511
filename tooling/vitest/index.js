import { TotalsReporter } from './totals-reporter.js'

/** Tests import workspace packages as source. Those that start the CLI use its build. */
export default {
  ssr: { resolve: { conditions: ['@mcpmoor/source', 'node'] } },
  test: {
    include: ['{apps,packages,tooling,examples}/**/*.test.{js,ts,tsx}'],
    // Real processes and sockets on a busy machine; no test asserts on speed.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000, interval: 25 } },
    maxWorkers: 3,
    reporters: ['default', new TotalsReporter()],
  },
}
