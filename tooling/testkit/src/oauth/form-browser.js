const MAX_STEPS = 30

const unescaped = (text) => text.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))

/**
 * A person on a gateway's account page, with no real browser. They keep cookies, and answer each provider's form with
 * `accounts[origin]`, else as `account`. `route(url)` says where a request really goes, as a proxy would.
 */
export function formBrowser(account, { accounts = {}, route = (url) => url } = {}) {
  const cookies = new Map()

  async function open(start, { form, headers, stopAt } = {}) {
    let url = new URL(start)
    let body = form && new URLSearchParams(form)
    for (let step = 0; step < MAX_STEPS; step++) {
      if (stopAt && url.href.includes(stopAt)) return { url: url.href }
      const target = new URL(route(url.href))
      if (!['localhost', '127.0.0.1', '[::1]'].includes(target.hostname)) throw new Error(`not on loopback: ${target}`)
      const jar = cookies.get(url.origin) ?? cookies.set(url.origin, new Map()).get(url.origin)
      const sent = { cookie: [...jar.values()].join('; '), ...headers }
      const response = await fetch(target, { method: body ? 'POST' : 'GET', body, headers: sent, redirect: 'manual' })
      for (const line of response.headers.getSetCookie()) jar.set(line.split('=')[0], line.split(';')[0])
      const text = await response.text()
      const next = response.headers.get('location') ?? /content="0; url=([^"]+)"/.exec(text)?.[1]
      body = headers = undefined
      if (next) url = new URL(unescaped(next), url)
      else if (text.includes('name="account"'))
        body = new URLSearchParams({ account: accounts[url.origin] ?? account, answer: 'allow' })
      else {
        const csrf = /name="csrf" value="([^"]+)"/.exec(text)?.[1]
        const words = unescaped(text.replace(/<style>[^]*<\/style>|<[^>]+>/g, ' ').replace(/\s+/g, ' '))
        return { url: url.href, status: response.status, headers: response.headers, html: text, text: words, csrf }
      }
    }
    throw new Error(`too many redirects from ${start}`)
  }

  return {
    open,
    /** Opens the page, and sends one of its forms. */
    submit: async (page, form, options) => open(page, { form: { csrf: (await open(page)).csrf, ...form }, ...options }),
  }
}
