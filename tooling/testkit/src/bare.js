// The kit without vitest, for benchmarks and scripts. The caller closes what it starts.
export { CLI, createSandbox as sandbox } from './cli-sandbox.js'
export { isAlive, readPids, until } from './processes.js'
export { everythingServer, filesystemServer, memoryServer, startEverything as remoteEverything } from './published.js'
export { startRemoteProcess as remoteProcess, stdioServer } from './server/launch.js'
export { startRemoteServer as remoteServer } from './server/remote.js'
