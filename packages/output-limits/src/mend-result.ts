// An SDK client refuses a whole result for one bad field. A model API refuses the request that holds it, and so every
// later one. Each function here gives back the same object when there is nothing to mend.
import { isUtf8 } from 'node:buffer'
import { isDeepStrictEqual } from 'node:util'
import { type Diagnostic, didYouMean } from '@mcpmoor/diagnostics'
import { isObject, isTrue, RawJson, scalarText, wellFormed } from '@mcpmoor/raw-json'
import { adaptFields } from '@mcpmoor/tool-schema'
import { type Media, readMedia } from './media.ts'
import { isBlank, isPlainBlock, isPlainResult, strayFields } from './plain-result.ts'

const MAX_COMPLETIONS = 100
/** For a resource that a server sent without one. */
const NO_URI = 'mcpmoor:unnamed'
const TEXT_BLOCK = '{"type": "text", "text": "..."}'
const CONTENTS = '{"uri": "...", "text": "..."}'
const MESSAGE = `{"role": "user", "content": ${TEXT_BLOCK}}`
const EMPTY = '[The result is empty.]'

type Members = Record<string, unknown>
type Report = (fault: Diagnostic) => void

/** It is an `error` when what the tool meant has to be guessed. */
const fault = (severity: 'error' | 'warning', field: string, message: string, hint: string): Diagnostic => ({
  severity,
  code: 'malformed-result',
  field,
  message,
  hint,
})

/** Reports the faults of a part at `path`. */
const under = (path: string, report: Report | undefined): Report | undefined =>
  report && ((found) => report({ ...found, field: found.field ? `${path}.${found.field}` : path }))

/** An optional field of the wrong type leaves the rest as clear as it was. */
const mildly = (report: Report | undefined): Report | undefined =>
  report && ((found) => report({ ...found, severity: 'warning' }))

export const textBlock = (text: string): RawJson => RawJson.from({ type: 'text', text })

const textOf = ({ value, text }: RawJson) => (typeof value === 'string' ? value : text)
const isAbsent = (value: unknown) => value === undefined || value === null

/** The items of a list, or a lone value as one item. A `null` is no item. */
function listOf(json: RawJson | undefined): RawJson[] {
  return (Array.isArray(json?.value) ? json.items() : json ? [json] : []).filter(({ value }) => value !== null)
}

/** `json` with those of the members that differ from its own. */
function withChanged(json: RawJson, members: Members): RawJson {
  const changes = Object.entries(members).filter(([key, value]) => (json.value as Members)[key] !== value)
  return changes.length > 0 ? json.with(Object.fromEntries(changes)) : json
}

/** `json` with `items` as its member `key`. They are compared by value: an item that was left alone shares its own. */
function withList(json: RawJson, key: string, items: RawJson[]): RawJson {
  const old = (json.value as Members)[key]
  const same = Array.isArray(old) && old.length === items.length && items.every(({ value }, at) => value === old[at])
  return same ? json : json.with({ [key]: items })
}

const decoded = new WeakMap<object, Media | undefined>()

/** The media of a block or a resource. Mending and measuring both ask, and it is decoded once. */
export function mediaIn(holder: Members, data: unknown, mimeType: unknown): Media | undefined {
  if (!decoded.has(holder)) decoded.set(holder, typeof data === 'string' ? readMedia(data, mimeType) : undefined)
  return decoded.get(holder)
}

/** Mends the shape and text of a tool's result. Images that models do not take are left to `limitMedia`. */
export function mendToolResult(given: RawJson, report?: Report): RawJson {
  const json = wellFormed(given)
  if (json !== given)
    report?.(
      fault('warning', '', 'a text holds half of a surrogate pair', 'cut text between characters, not inside one'),
    )
  if (isPlainResult(json.value)) return json
  if (!isObject(json.value)) return mendToolResult(RawJson.from({ content: json }))
  const { content, isError, structuredContent, task } = json.value
  // The answer to a call that started a task has no content.
  if (content === undefined && isObject(task)) return json

  const result = withChanged(adaptFields(json, 'result', mildly(report)), {
    isError: isAbsent(isError) ? undefined : isTrue(isError),
    ...(structuredContent === null && { structuredContent: undefined }),
  })
  if (isError !== undefined && typeof isError !== 'boolean')
    report?.(fault('warning', 'isError', 'it is neither true nor false', 'write one of those, or leave it out'))
  if (structuredContent === null) report?.(fault('warning', 'structuredContent', 'it is null', 'leave it out'))
  if (Array.isArray(content) && content.length > 0 && content.every(isPlainBlock)) return result
  if (!isAbsent(content) && (!Array.isArray(content) || content.includes(null)))
    report?.(fault('error', 'content', 'it is no array of blocks', `write [${TEXT_BLOCK}]`))
  const strays = strayFields(json.value)
  const said = isAbsent(content) || strays.length > 0 ? standIn(result, report) : undefined
  // Beside an empty list, a field that does not look like content may be an extension's, and is not for a model.
  const isMeant = isAbsent(content) || strays.some((key) => key === 'text' || didYouMean(key, ['content']))
  const written = said && isMeant ? said : listOf(result.get('content'))
  const blocks = written.flatMap((block, index) => mendBlock(block, under(`content[${index}]`, report)) ?? [])
  // Claude's API refuses a failure that says nothing.
  if (blocks.length === 0 && (written.length > 0 || isTrue(isError))) {
    blocks.push(textBlock(result.get('structuredContent')?.text ?? EMPTY))
  }
  return withList(result, 'content', blocks)
}

/** With `strays`, the result has said something, and in a place where no client looks. */
function missing(key: string, strays: string[], item: string, isEmpty = false): Diagnostic {
  const misspelt = strays.find((stray) => didYouMean(stray, [key]))
  const hint = misspelt ? `rename "${misspelt}" to "${key}"` : `add "${key}": [${item}]`
  return fault(strays.length > 0 ? 'error' : 'warning', key, isEmpty ? 'it is empty' : 'it is missing', hint)
}

/** The items of a resource's or prompt's list. */
function itemsIn(result: RawJson, key: string, item: string, report: Report | undefined): RawJson[] {
  const list = result.get(key)
  const isStray = (name: string) => !['_meta', 'resultType', 'description', 'ttlMs', 'cacheScope'].includes(name)
  if (!list) report?.(missing(key, Object.keys(result.value as Members).filter(isStray), item))
  else if (!Array.isArray(list.value)) report?.(fault('error', key, 'it is no array', `write [${item}]`))
  return listOf(list)
}

/** What a result without `content` has to say, which a client would show to no model. */
function standIn(result: RawJson, report: Report | undefined): RawJson[] {
  const strays = strayFields(result.value as Members)
  const others = result.entries().filter(([key]) => strays.includes(key))
  const said = result.get('structuredContent') ?? (others.length > 0 && RawJson.from(Object.fromEntries(others)))
  report?.(missing('content', strays, TEXT_BLOCK, Array.isArray(result.get('content')?.value)))
  return said ? [textBlock(said.text)] : []
}

/** Gives `undefined` for a block that says nothing. One that cannot be understood becomes its JSON, as text. */
function mendBlock(block: RawJson, report?: Report): RawJson | undefined {
  const { value } = block
  if (!isObject(value)) {
    report?.(fault('error', '', 'it is no block', `write ${TEXT_BLOCK}`))
    return mendBlock(textBlock(textOf(block)))
  }
  const known = mendKnownBlock(block, value)
  if (!known)
    report?.(fault('error', '', 'its type is unknown, or it lacks what its type needs', blockHint(value.type)))
  else if (report && known !== block && !isSvgAsText(value, known)) report(changesTo(block, known))
  const mended = known ?? textBlock(block.text)
  const { type, text = '' } = mended.value as { type: string; text?: string }
  if (type === 'text' && text === '') return undefined
  const shown = type === 'text' && isBlank(text) ? `[Only white space: ${JSON.stringify(text)}]` : undefined
  return adaptFields(
    shown ? mended.with({ text: shown }) : mended,
    type === 'resource_link' ? 'link' : 'block',
    mildly(report),
  )
}

const NEEDS = new Map([
  ['text', 'a "text"'],
  ['image', 'base64 "data" and a "mimeType"'],
  ['audio', 'base64 "data" and a "mimeType"'],
  ['resource_link', 'a "uri" and a "name"'],
  ['resource', 'a "resource" with a "uri", and a "text" or a base64 "blob"'],
])

function blockHint(type: unknown): string {
  const needs = NEEDS.get(scalarText(type))
  return needs ? `give it ${needs}` : `its "type" must be one of ${[...NEEDS.keys()].join(', ')}`
}

/** That change is for a model's sake, and no fault of the server's. */
const isSvgAsText = (before: Members, after: RawJson) => before.type === 'image' && after.get('type')?.value === 'text'

/** Names the members of a block that had to be changed. It is an error if one was absent, or of another type. */
function changesTo(block: RawJson, mended: RawJson): Diagnostic {
  const isEmbedded = isObject(block.get('resource')?.value)
  const [before = {}, after = {}] = [block, mended].map(
    (part) => (isEmbedded ? part.get('resource') : part)?.value as Members,
  )
  const keys = Object.keys({ ...before, ...after }).filter((key) => !isDeepStrictEqual(before[key], after[key]))
  const isGuess = keys.some((key) => key in after && key !== '_meta' && typeof before[key] !== typeof after[key])
  const edits = keys.map((key) => {
    if (key === 'data' || key === 'blob') return `write "${key}" as plain base64`
    if (!(key in after)) return `remove "${key}"`
    return key === 'type' || key === 'mimeType'
      ? `write "${key}": ${JSON.stringify(after[key])}`
      : `give "${key}" as a string`
  })
  const message = `it has no proper ${keys.map((key) => `"${key}"`).join(' or ')}`
  return fault(isGuess ? 'error' : 'warning', isEmbedded ? 'resource' : '', message, edits.join(', and '))
}

function mendKnownBlock(block: RawJson, value: Members): RawJson | undefined {
  const { type = 'text', text, uri, name, resource } = value
  if (type === 'text') {
    if (!isAbsent(text)) return withChanged(block, { type, text: textOf(block.get('text') as RawJson) })
    const saysNothing = Object.entries(value).every(([key, member]) => key === 'type' || member === null)
    return saysNothing ? textBlock('') : undefined
  }
  if (type === 'image' || type === 'audio') return mendMedia(block, value)
  if (type === 'resource_link' && typeof uri === 'string') {
    return typeof name === 'string' ? block : block.with({ name: isAbsent(name) ? uri : block.get('name')?.text })
  }
  const contents = type === 'resource' && isObject(resource) && mendContents(block.get('resource') as RawJson, NO_URI)
  if (!contents) return undefined
  return contents.value === resource ? block : block.with({ resource: contents })
}

function mendMedia(block: RawJson, value: Members): RawJson | undefined {
  // Some servers write the block as Claude's API or the Python SDK's objects have it.
  const source = isAbsent(value.data) && isObject(value.source) ? value.source : undefined
  const declared = value.mimeType ?? value.mime_type ?? source?.media_type
  const media = mediaIn(value, (source ?? value).data, declared)
  if (!media) return undefined
  if (media.extension === 'svg' && media.bytes.length > 0 && isUtf8(media.bytes)) {
    return block.with({
      type: 'text',
      text: media.bytes.toString(),
      data: undefined,
      mimeType: undefined,
      source: undefined,
    })
  }
  // A damaged image keeps its label, for the note that takes its place.
  const mimeType = media.damage && typeof declared === 'string' ? declared : media.mimeType
  return withChanged(block, { data: media.data, mimeType, ...(source && { source: undefined }) })
}

/** One part of a resource, or `undefined` when it has neither text nor bytes. */
function mendContents(json: RawJson, ownUri: string): RawJson | undefined {
  if (!isObject(json.value)) return undefined
  const { uri, text, blob, mimeType } = json.value
  const named = { uri: typeof uri === 'string' ? uri : ownUri }
  // An empty text beside bytes is a field that was left at its default.
  if (!isAbsent(text) && !(text === '' && blob)) {
    const body = { text: textOf(json.get('text') as RawJson), blob: blob ?? undefined }
    return adaptFields(withChanged(json, { ...named, ...body }), 'contents')
  }
  const media = mediaIn(json.value, blob, mimeType)
  if (!media) return undefined
  // Clients show a blob to a model when its type says that it is an image, so only that claim has to be true.
  const type = /^\s*image\//i.test(scalarText(mimeType)) ? media.mimeType : (mimeType ?? undefined)
  return adaptFields(withChanged(json, { ...named, text: undefined, blob: media.data, mimeType: type }), 'contents')
}

/** A result as an object. Anything else is taken for its member `key`. */
function resultWith(key: string, given: RawJson): RawJson {
  const json = wellFormed(given)
  return adaptFields(isObject(json.value) ? json : RawJson.parse(`{"${key}":${json.text}}`), 'result')
}

/** Mends the result of `resources/read` for `uri`. */
export function mendResource<T>(given: RawJson<T>, uri: string, report?: Report): RawJson<T> {
  const result = resultWith('contents', given)
  const contents = itemsIn(result, 'contents', CONTENTS, report).map((part, index) => {
    const [mended, tell] = [mendContents(part, uri), under(`contents[${index}]`, report)]
    if (!mended) tell?.(fault('error', '', 'it has neither a "text" nor a base64 "blob"', `write ${CONTENTS}`))
    else if (mended !== part) tell?.(changesTo(part, mended))
    return mended ?? RawJson.from({ uri, text: textOf(part) })
  })
  return withList(result, 'contents', contents) as RawJson<T>
}

/** Mends the shape and text of the result of `prompts/get`. */
export function mendPrompt(given: RawJson, report?: Report): RawJson {
  const result = adaptFields(resultWith('messages', given), 'prompt', mildly(report))
  const messages = itemsIn(result, 'messages', MESSAGE, report).flatMap((written, index) => {
    const isMessage = isObject(written.value) && 'content' in written.value
    const message = isMessage ? written : RawJson.parse(`{"content":${written.text}}`)
    const { role, content } = message.value as Members
    const known = withChanged(message, { role: role === 'assistant' ? role : 'user' })
    const path = `messages[${index}]`
    if (known !== written || Array.isArray(content))
      report?.(fault('error', path, 'it needs the role "user" or "assistant", and one block', `write ${MESSAGE}`))
    const blocks = listOf(message.get('content')).flatMap(
      (block) => mendBlock(block, under(`${path}.content`, report)) ?? [],
    )
    return blocks.map((block) => (block.value === content ? known : known.with({ content: block })))
  })
  return withList(result, 'messages', messages)
}

/** Mends the result of `completion/complete`. Values past the protocol's 100 are counted in `total`. */
export function mendCompletion<T>(given: RawJson<T>): RawJson<T> {
  const result = resultWith('completion', given)
  const written = result.get('completion')
  const completion = isObject(written?.value) ? adaptFields(written, 'completion') : RawJson.from({ values: written })
  const values = listOf(completion.get('values')).map((value) => RawJson.from(textOf(value)))
  let mended = withList(completion, 'values', values.slice(0, MAX_COMPLETIONS))
  if (values.length > MAX_COMPLETIONS) {
    mended = mended.with({ hasMore: true, total: completion.get('total') ?? values.length })
  }
  return (mended === written ? result : result.with({ completion: mended })) as RawJson<T>
}
