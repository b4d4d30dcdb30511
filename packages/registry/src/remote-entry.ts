import type { RemoteEntry } from '@mcpmoor/config'
import { McpmoorError, spelledOut } from '@mcpmoor/diagnostics'
import { objectionTo } from './download.ts'
import { pairsOf, valuesOf } from './fields.ts'
import type { Form } from './recipe.ts'
import type { Remote } from './server-json.ts'
import { unusable } from './shape.ts'
import { GIVEN, literal } from './word.ts'

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/
const ORIGIN = /^https?:\/\/[^/?#]+/i

/** A variable in the path or query is one piece of it. One before them may hold a port, or a whole address. */
const encoding = (before: string) =>
  /^(\w+:\/\/|\{)[^/?#]*[/?#]/.test(before)
    ? (value: string) => encodeURIComponent(value).replaceAll('%2F', /[?#]/.test(before) ? '%2F' : '/')
    : undefined

export function remoteEntry(form: Form, remote: Remote, registry: URL): RemoteEntry {
  const template = { value: remote.url, variables: remote.variables, isRequired: true }
  const [url = literal('')] = remote.url ? valuesOf(form, 'url', template, encoding) : []
  const origin = ORIGIN.exec(url.text)?.[0] ?? url.text
  const isUsers = (ORIGIN.exec(url.fixed)?.[0] ?? url.fixed.slice(0, 1)).includes(GIVEN)
  if (!(isUsers && origin.includes('${'))) {
    if (!ORIGIN.test(origin) || !URL.canParse(origin)) {
      throw isUsers
        ? new McpmoorError('usage', 'with these inputs, the address of the server is no https:// URL')
        : unusable('this server', 'its address is no https:// URL')
    }
    const objection = !isUsers && objectionTo(new URL(origin), registry)
    if (objection) form.risk(`is at ${new URL(origin).origin}, which ${objection}`)
  }

  const headers = pairsOf(form, remote.headers).map(([name, { text }]) => {
    if (!HEADER_NAME.test(name) || /[\r\n]/.test(text))
      throw unusable('this server', `${spelledOut(name.slice(0, 100))} with its value is no HTTP header`)
    return [name, text] as const
  })
  const type = remote.type === 'sse' ? 'sse' : 'http'
  return { type, url: url.text, ...(headers.length > 0 && { headers: Object.fromEntries(headers) }) }
}
