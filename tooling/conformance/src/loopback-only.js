// Preloaded into the suite, whose servers would listen on every interface. It reads a server's port straight after
// `listen()`, and giving that a host would make it asynchronous, so the address goes in one step further down.
import { Server } from 'node:net'

const bind = Server.prototype._listen2
Server.prototype._listen2 = function (address, port, family, ...rest) {
  return bind.call(this, address ?? '127.0.0.1', port, address ? family : 4, ...rest)
}
