import { onTestFinished } from 'vitest'
import * as bare from './bare.js'

export { CLI, everythingServer, filesystemServer, isAlive, memoryServer, readPids, stdioServer, until } from './bare.js'

/** Closes a resource, or the promise of one, when the running test ends. */
export function closeAfterTest(resource) {
  onTestFinished(async () => (await resource).close())
  return resource
}

export const sandbox = (options) => closeAfterTest(bare.sandbox(options))
export const remoteServer = (options) => closeAfterTest(bare.remoteServer(options))
export const remoteProcess = (...flags) => closeAfterTest(bare.remoteProcess(...flags))
export const remoteEverything = (type) => closeAfterTest(bare.remoteEverything(type))
export { needsPosix, needsProgram } from './needs.js'
