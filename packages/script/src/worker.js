// @ts-check
// A script's thread starts here. Node loads this file and thread/ as they are, also from source, so they are JavaScript.
/** @import { FromThread, ThreadData, ToThread } from './messages.ts' */
import { parentPort, workerData } from 'node:worker_threads'
import { Execution } from './thread/execution.js'
import { createRealm } from './thread/realm.js'

const { limits } = /** @type {ThreadData} */ (workerData)

/** @param {FromThread} message */
function send(message) {
  parentPort?.postMessage(message)
  if (message.type === 'end') next = prepare()
}

/** The next script's realm is made while nobody waits for it. */
const prepare = async () => new Execution(await createRealm(limits.memoryBytes), limits, send)
let next = prepare()

parentPort?.on('message', async (/** @type {ToThread} */ message) => {
  const execution = await next
  if (message.type === 'run') execution.start(message.code)
  else execution.answer(message)
})
