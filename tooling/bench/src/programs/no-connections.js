// Preloaded into a peer that would call out to the internet. It has no reason to open any connection here.
import { Socket } from 'node:net'

Socket.prototype.connect = function () {
  process.nextTick(() => this.destroy(new Error('outgoing connections are off in the benchmark')))
  return this
}
