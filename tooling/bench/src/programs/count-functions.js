// @ts-check
// Preloaded into the gateway's source. On SIGUSR2 it writes which functions have run since the last time.
import { renameSync, writeFileSync } from 'node:fs'
import { Session } from 'node:inspector'

// The build defines it otherwise.
Object.assign(globalThis, { VERSION: '0.0.0' })

const session = new Session()
session.connect()
session.post('Profiler.enable')
session.post('Profiler.startPreciseCoverage', { callCount: true })
process.on('SIGUSR2', () =>
  session.post('Profiler.takePreciseCoverage', (_, { result }) => {
    writeFileSync('coverage.part', JSON.stringify(result))
    renameSync('coverage.part', 'coverage.json')
  }),
)
