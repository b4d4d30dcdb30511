const MAX_STEPS = 30

/**
 * Plays a person in a browser: follows redirects, keeps cookies, and answers the provider's form as `account`.
 * Gives the last page, or with `stopAtCallback` the address that the person would paste. It stays on loopback.
 */
export async function browse(start, { account = 'alice', deny = false, stopAtCallback = false } = {}) {
  const cookies = new Map()
  let url = new URL(start)
  let body
  for (let step = 0; step < MAX_STEPS; step++) {
    if (!['localhost', '127.0.0.1', '[::1]'].includes(url.hostname)) throw new Error(`not on loopback: ${url}`)
    if (stopAtCallback && url.pathname === '/callback') return { url: url.href }
    const cookie = [...cookies.values()].join('; ')
    const response = await fetch(url, { method: body ? 'POST' : 'GET', body, headers: { cookie }, redirect: 'manual' })
    for (const line of response.headers.getSetCookie()) cookies.set(line.split('=')[0], line.split(';')[0])
    const text = await response.text()
    const location = response.headers.get('location')
    body = undefined
    if (location) url = new URL(location, url)
    else if (text.includes('name="account"')) body = new URLSearchParams({ account, answer: deny ? 'deny' : 'allow' })
    else return { url: url.href, status: response.status, headers: response.headers, text }
  }
  throw new Error(`too many redirects from ${start}`)
}
