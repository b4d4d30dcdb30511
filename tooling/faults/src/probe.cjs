// Loaded into mcpmoor before its own code. It answers each IPC message with what the process holds.

function usage() {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage()
  return { cpuMs: (userCPUTime + systemCPUTime) / 1000, peakMb: maxRSS / 1024 }
}

process.on('message', (collect) => {
  if (!collect) return process.send(usage())
  globalThis.gc()
  globalThis.gc()
  const { rss, heapUsed, external } = process.memoryUsage()
  const handles = process.report.getReport().libuv
  process.send({
    ...usage(),
    rssMb: rss / 2 ** 20,
    liveMb: (heapUsed + external) / 2 ** 20,
    sockets: handles.filter(({ type, remoteEndpoint }) => type === 'tcp' && remoteEndpoint).length,
    processes: handles.filter(({ type }) => type === 'process').length,
  })
})

process.on('exit', () => process.connected && process.send(usage()))
