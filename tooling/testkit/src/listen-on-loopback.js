// Preloaded into a published server that would listen on every interface: it gets a free loopback port instead.
import { Server } from 'node:net'

const { listen } = Server.prototype
Server.prototype.listen = function (...args) {
  this.once('listening', () => console.log(`listening http://127.0.0.1:${this.address().port}`))
  return listen.call(this, 0, '127.0.0.1', ...args.filter((arg) => typeof arg === 'function'))
}

// The pipe closes when whoever started us is gone.
process.stdin.on('end', () => process.exit()).resume()
