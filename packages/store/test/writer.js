// usage: writer FILE KEY [STEP]. Adds KEY to FILE. With STEP, it is killed before that step of the write.
import fs from 'node:fs'
import { editJson } from '../src/index.ts'

const [file, key, fatalStep] = process.argv.slice(2)
let step = 0
for (const name of fatalStep ? ['fchmodSync', 'writeFileSync', 'fsync', 'renameSync', 'rmdirSync'] : []) {
  const real = fs[name]
  fs[name] = (...args) => {
    if (++step !== Number(fatalStep)) return real(...args)
    if (name === 'writeFileSync') real(args[0], args[1].subarray(0, 9))
    process.kill(process.pid, 'SIGKILL')
  }
}

editJson(file, () => [{ path: ['added', key], value: true }]).catch((error) => {
  console.log(error.message)
  process.exitCode = 1
})
