// @ts-check
// A script's thread starts here. Node loads this file and thread/ as they are, also from source, so they are JavaScript.
/** @import { FromThread, ThreadData, ToThread } from './messages.ts' */
import { parentPort, workerData } from 'node:worker_threads'
import { Execution } from './thread/execution.js'
import { Realm } from './thread/realm.js'

const { limits } = /** @type {ThreadData} */ (workerData)

/** @param {FromThread} message */
const send = (message) => parentPort?.postMessage(message)

// Messages wait in the port until it has a listener.
void Realm.create(limits.memoryBytes).then((realm) => {
  /** @type {Execution | undefined} */
  let execution
  parentPort?.on('message', (/** @type {ToThread} */ message) => {
    if (message.type === 'answer') return execution?.answer(message)
    execution = new Execution(realm, limits, send)
    execution.start(message.code)
  })
})
