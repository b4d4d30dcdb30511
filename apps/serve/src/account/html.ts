import { createHash } from 'node:crypto'
import type { ServerResponse } from 'node:http'

/** Markup that is known to be ours. Anything else that goes into a template is escaped. */
export class Markup {
  readonly text: string

  constructor(text: string) {
    this.text = text
  }
}

type Part = Markup | string | number | false | undefined | Part[]

function written(part: Part): string {
  if (Array.isArray(part)) return part.map(written).join('')
  if (part instanceof Markup) return part.text
  return part === false || part === undefined
    ? ''
    : String(part).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`)
}

export const html = (strings: TemplateStringsArray, ...parts: Part[]): Markup =>
  new Markup(strings.map((text, at) => text + written(parts[at])).join(''))

const STYLE = `
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --text: #1b1f24; --soft: #59636e; --line: #d5dae0;
  --edge: #818b98; --accent: #0b57d0; --on-accent: #fff; --good: #116329; --good-back: #dcf6e3; --warn: #7a4a00;
  --warn-back: #fff1cc; --bad: #b3261e; --bad-back: #fde9e7 }
@media (prefers-color-scheme: dark) { :root { --page: #111418; --card: #1b2026; --text: #e8ebef; --soft: #a3adb8;
  --line: #353d47; --edge: #6e7985; --accent: #8ab4f8; --on-accent: #0b1a33; --good: #7fdb98; --good-back: #14331f;
  --warn: #f2cc6b; --warn-back: #3a2e0c; --bad: #ffa198; --bad-back: #421b19 } }
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--text); font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
header, main { max-width: 44rem; margin: 0 auto; padding: 1rem }
header { padding-bottom: 0 }
main { padding-bottom: 3rem }
h1 { font-size: 1.6rem; line-height: 1.25; margin: .5rem 0 }
h2 { font-size: 1.2rem; margin: 2rem 0 .25rem }
.card h2, h3 { font-size: 1.05rem; margin: 0 }
p { margin: .5rem 0 }
a { color: var(--accent) }
ul { list-style: none; margin: 0; padding: 0 }
code { font: .9em ui-monospace, monospace }
.soft { color: var(--soft); font-size: .92rem; margin: 0 }
.card { background: var(--card); border: 1px solid var(--line); border-radius: .6rem; margin: .75rem 0; padding: 1rem }
.card.wanted { border: 2px solid var(--accent) }
.row { display: flex; gap: .5rem .75rem; align-items: center; justify-content: space-between }
.row > :first-child { min-width: 0 }
.row > :last-child { flex: none }
.actions { display: flex; flex-wrap: wrap; gap: .5rem; margin-top: .75rem }
.field { display: flex; gap: .5rem }
.field input { flex: 1 }
.badge { border-radius: 1rem; padding: .1rem .65rem; font-size: .85rem; font-weight: 600; background: var(--page); color: var(--soft) }
.good { background: var(--good-back); color: var(--good) }
.warn { background: var(--warn-back); color: var(--warn) }
.bad { background: var(--bad-back); color: var(--bad) }
.notice { border-radius: .6rem; padding: .75rem 1rem; margin: .75rem 0 }
label { display: block; font-weight: 600; font-size: .92rem; margin: .75rem 0 .25rem }
form.card > label:first-of-type { margin-top: 0 }
input, button, .button { font: inherit; min-height: 2.75rem; border: 1px solid var(--edge); border-radius: .45rem;
  padding: .5rem .75rem; background: var(--card); color: var(--text) }
input { min-width: 0; width: 100% }
::placeholder { color: var(--soft); opacity: 1 }
button, .button { display: inline-block; padding-inline: 1rem; font-weight: 600; cursor: pointer; text-decoration: none; white-space: nowrap }
.primary { background: var(--accent); border-color: var(--accent); color: var(--on-accent) }
.danger { color: var(--bad) }
.secret { display: block; background: var(--page); border-radius: .45rem; padding: .75rem; margin: .5rem 0; user-select: all; word-break: break-all }
:focus-visible { outline: 3px solid var(--accent); outline-offset: 2px }
`

const HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    `style-src 'sha256-${createHash('sha256').update(STYLE).digest('base64')}'`,
    "form-action 'self'",
    "frame-ancestors 'none'",
    "base-uri 'none'",
  ].join('; '),
  'cache-control': 'no-store',
  // With `no-referrer`, a browser would send `Origin: null` with the page's own forms.
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
}

export interface Page {
  title: string
  body: Markup
  /** Where the browser goes on to at once. */
  next?: string
}

export function sendPage(response: ServerResponse, status: number, { title, body, next }: Page): void {
  const style = new Markup(`<style>${STYLE}</style>`)
  const { text } = html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        ${next && html`<meta http-equiv="refresh" content="0; url=${next}" />`}
        <title>${title} · mcpmoor</title>
        ${style}
      </head>
      <body>
        ${body}
      </body>
    </html>`
  response.writeHead(status, { ...HEADERS, 'content-type': 'text/html; charset=utf-8' }).end(text)
}

export function redirect(response: ServerResponse, location: string): void {
  response.writeHead(303, { ...HEADERS, location }).end()
}
