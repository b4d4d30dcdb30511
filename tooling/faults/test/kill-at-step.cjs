// Loaded into the CLI: the call number KILL_AT_STEP that changes a file gets SIGKILL, a write when it is half done.
const fs = process.getBuiltinModule('node:fs')

let left = Number(process.env.KILL_AT_STEP)
for (const name of ['writeFileSync', 'fsync', 'fsyncSync', 'renameSync', 'rmdirSync']) {
  const real = fs[name]
  fs[name] = (target, data, ...rest) => {
    if (--left > 0) return real(target, data, ...rest)
    if (name === 'writeFileSync') real(target, data.slice(0, data.length / 2), ...rest)
    process.kill(process.pid, 'SIGKILL')
  }
}
