import type { PersonalKey, UserAccount } from './account-store.ts'
import { html, type Markup, type Page } from './html.ts'
import { MAX_NAME_LENGTH } from './keys.ts'
import type { ServerRow } from './servers.ts'

export interface Notice {
  kind: 'good' | 'warn' | 'bad'
  text: string
}

export interface AccountView {
  pageUrl: string
  resource: string
  csrf: string
  account: UserAccount
  servers: ServerRow[]
  /** The server that a link or a form was about. It comes first. */
  wanted?: string
  notice?: Notice
  /** One that was just made. It is shown only this once. */
  newKey?: string
  keysEndAt?: number
}

const EXPLAINED = {
  own: undefined,
  none: 'It needs nothing from you.',
  shared: 'Everyone uses one connection to it.',
  exchange: 'It knows you by your team sign-in.',
  unavailable: undefined,
}

const dayOf = (time: number) => new Date(time).toLocaleDateString('en-GB', { dateStyle: 'medium', timeZone: 'UTC' })

/** Each form does one thing, so that Enter in a field does what its button does. */
function form({ pageUrl, csrf }: AccountView, fields: Record<string, string>, content: Markup, look = ''): Markup {
  const hidden = Object.entries({ csrf, ...fields }).map(
    ([name, value]) => html`<input type="hidden" name="${name}" value="${value}" />`,
  )
  return html`<form method="post" action="${pageUrl}" class="${look}">${hidden}${content}</form>`
}

/** `of` tells buttons of the same word apart for a screen reader. */
const button = (word: string, of: string, look = '') =>
  html`<button class="${look}" aria-label="${`${word} ${of}`.trim()}">${word}</button>`

const noticeOf = ({ kind, text }: Notice) =>
  html`<p class="notice ${kind}" role="${kind === 'bad' ? 'alert' : 'status'}">${text}</p>`

function statusOf({ kind, signIn, variables, bearer }: ServerRow): [word: string, look: string] {
  if (kind === 'unavailable') return ['Unavailable', '']
  if (kind !== 'own') return [kind === 'shared' ? 'Shared' : 'Ready', '']
  if (variables.some(({ required, isSet }) => required && !isSet)) return ['Needs a key', 'warn']
  if (signIn === 'done') return ['Connected', 'good']
  // Only the server can say whether it is the right one.
  if (bearer?.isSet || variables.some(({ isSet }) => isSet)) return ['Key saved', 'good']
  return signIn ? ['Not connected', 'warn'] : ['Ready', '']
}

function serverCard(view: AccountView, row: ServerRow, index: number): Markup {
  const { name, host, signIn, variables, bearer, trouble = EXPLAINED[row.kind] } = row
  const [status, look] = statusOf(row)
  const field = ({ name: variable, isSet }: { name: string; isSet: boolean }, label: string, isWanted: boolean) => {
    const id = `value-${index}-${variable}`
    const content = html`<label for="${id}">${label}</label>
      <div class="field">
        <input
          id="${id}"
          name="value"
          type="password"
          autocomplete="off"
          required
          placeholder="${isSet ? 'Saved' : 'Paste it here'}"
        />
        ${button(isSet ? 'Replace' : 'Save', `${variable} of ${name}`, isWanted ? 'primary' : '')}
      </div>`
    return form(view, { action: 'set-key', server: name, variable }, content)
  }
  const fields = variables.map((one) => field(one, one.required ? one.name : `${one.name} (optional)`, !one.isSet))
  const keyLabel = bearer?.isSet ? 'API key' : signIn ? 'Or use an API key' : 'API key (optional)'
  const connect =
    signIn === 'done' ? button('Reconnect', name) : button('Connect', name, look === 'warn' ? 'primary' : '')
  const actions = [
    signIn && form(view, { action: 'connect', server: name }, connect),
    (signIn === 'done' || bearer?.isSet || variables.some(({ isSet }) => isSet)) &&
      form(view, { action: 'disconnect', server: name }, button('Disconnect', name, 'danger')),
  ]
  const about = [host, trouble].filter(Boolean).join(' · ')
  return html`<li class="card ${name === view.wanted && 'wanted'}">
    <div class="row">
      <h2>${name}</h2>
      <span class="badge ${look}">${status}</span>
    </div>
    ${about && html`<p class="soft">${about}</p>`} ${fields}
    ${actions.some(Boolean) && html`<div class="actions">${actions}</div>`} ${bearer && field(bearer, keyLabel, false)}
  </li>`
}

const keyCard = (view: AccountView, { id, name, createdAt }: PersonalKey) =>
  html`<li class="card row">
    <div>
      <h3>${name}</h3>
      <p class="soft">Made on ${dayOf(createdAt)}</p>
    </div>
    ${form(view, { action: 'revoke-key', id }, button('Revoke', name, 'danger'))}
  </li>`

function keysSection(view: AccountView): Markup {
  const { account, keysEndAt } = view
  const field = html`<label for="key-name">Name for a new key</label>
    <div class="field">
      <input
        id="key-name"
        name="name"
        required
        maxlength="${MAX_NAME_LENGTH}"
        placeholder="Laptop, CI, …"
        autocomplete="off"
      />
      ${button('Make key', '')}
    </div>`
  const unavailable =
    "Your team's provider did not say which groups you are in, so keys are off. Tell your administrator."
  return html`<h2>Personal keys</h2>
    <p class="soft">
      For an agent that cannot sign in with OAuth. Whoever has a key can act as you.
      ${keysEndAt !== undefined && `Keys work until ${dayOf(keysEndAt)}; each sign-in here extends that.`}
    </p>
    <ul>
      ${account.keys.map((key) => keyCard(view, key))}
    </ul>
    ${account.isComplete ? form(view, { action: 'create-key' }, field, 'card') : noticeOf({ kind: 'warn', text: unavailable })}`
}

const newKeyCard = (key: string, resource: string) =>
  html`<section class="card wanted" role="status">
    <h2>Your new key</h2>
    <p>Copy it now. It is not shown again.</p>
    <code class="secret" tabindex="0">${key}</code>
    <p class="soft">
      Have your agent send it to <code>${resource}</code> in the header<br /><code>Authorization: Bearer KEY</code>.
    </p>
  </section>`

export function accountPage(view: AccountView): Page {
  const { account, notice, newKey, wanted } = view
  const servers = view.servers.toSorted((a, b) => Number(b.name === wanted) - Number(a.name === wanted))
  const body = html`<header class="row">
      <p class="soft">Signed in as <strong>${account.name}</strong></p>
      ${form(view, { action: 'sign-out' }, button('Sign out', ''))}
    </header>
    <main>
      <h1>Your servers</h1>
      <p class="soft">Connect your own accounts. Only your agents can use them.</p>
      ${notice && noticeOf(notice)} ${newKey && newKeyCard(newKey, view.resource)}
      ${servers.length === 0 && html`<p class="card">No server is open to you.</p>`}
      <ul>
        ${servers.map((row, index) => serverCard(view, row, index))}
      </ul>
      ${keysSection(view)}
    </main>`
  return { title: 'Your servers', body }
}

/** A page with one thing to say, and one way on. */
export function messagePage(title: string, text: string, link: { href: string; label: string }): Page {
  const body = html`<main>
    <section class="card">
      <h1>${title}</h1>
      <p>${text}</p>
      <p class="actions"><a class="button primary" href="${link.href}">${link.label}</a></p>
    </section>
  </main>`
  return { title, body }
}
