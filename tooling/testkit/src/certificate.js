import { isIP } from 'node:net'
import { generate } from 'selfsigned'

/** A `{ key, cert }` for these names and addresses. It signs itself, so `cert` is also the authority to trust. */
export async function certificate(...names) {
  const altNames = names.map((name) => (isIP(name) ? { type: 7, ip: name } : { type: 2, value: name }))
  const extensions = [
    { name: 'basicConstraints', cA: true },
    { name: 'subjectAltName', altNames },
  ]
  const made = await generate([{ name: 'commonName', value: names[0] }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions,
  })
  return { key: made.private, cert: made.cert }
}
