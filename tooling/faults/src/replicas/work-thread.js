// @ts-check
// Runs the work server on a thread of its own. Node accepts one connection in each turn of its event loop, so behind
// hundreds of busy clients it would keep the replicas waiting.
import { once } from 'node:events'
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads'
import { serveWork } from './work-server.js'

/** @typedef {Pick<Awaited<ReturnType<typeof serveWork>>, 'runs' | 'refreshes' | 'revoked' | 'cutOff'>} Report */

/** @param {{ tokenSeconds: number }} options */
export async function startWorkServer(options) {
  const worker = new Worker(import.meta.filename, { workerData: options, execArgv: [] })
  const answer = async () => (await once(worker, 'message'))[0]
  /** @param {string} order */
  const ask = (order) => (worker.postMessage(order), answer())
  return {
    url: String(await answer()),
    noteKill: () => ask('kill'),
    /** Runs `fault` after the next refresh token is spent, and before the new one is given. @param {() => unknown} fault */
    async duringRefresh(fault) {
      await ask('hold')
      await fault()
      worker.postMessage('go on')
    },
    /** @returns {Promise<Report>} */
    report: () => ask('report'),
    close: () => worker.terminate(),
  }
}

if (!isMainThread && parentPort && workerData?.tokenSeconds) {
  const [port, work] = [parentPort, await serveWork(workerData)]
  port.postMessage(work.url)
  port.on('message', (order) => {
    const { runs, refreshes, revoked, cutOff } = work
    if (order === 'kill') port.postMessage(work.kills.push(Date.now()))
    if (order === 'hold') work.duringRefresh = () => (port.postMessage('held'), once(port, 'message'))
    if (order === 'report') port.postMessage({ runs, refreshes, revoked, cutOff })
  })
}
