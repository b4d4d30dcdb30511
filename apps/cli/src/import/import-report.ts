import { literalSecrets } from '@mcpmoor/config'
import { CLIENT_TITLES, type ImportItem, type Source } from '@mcpmoor/clients'
import { oneLine } from '@mcpmoor/diagnostics'
import { shownServer } from '@mcpmoor/loader'
import { entryLines } from '../display/entry.ts'
import { diagnosticJson, hintOf, withHint } from '../display/remedy.ts'
import { styled, type Text } from '../framework/text.ts'

export type NewItem = ImportItem & { action: 'add' }

export const isNew = (item: ImportItem): item is NewItem => item.action === 'add'
export const fromRepository = ({ source }: ImportItem): boolean => source.kind === 'repository'

function heading({ client, file, kind }: Source): Text {
  const origin = [client && CLIENT_TITLES[client], kind === 'repository' && "the repository's"]
    .filter(Boolean)
    .join(', ')
  return [styled('bold', oneLine(file ?? 'The pasted block')), origin && ` (${origin})`]
}

const aside = (text: string): Text => ['      ', styled('yellow', oneLine(text))]

/** The remedy of `add` names a flag that `import` lacks. */
const refusalHint = (item: ImportItem & { action: 'refuse' }) =>
  item.cause === 'shared-secret' ? 'use "-s local", or pass --allow-secrets' : hintOf(item)

function itemLines(item: ImportItem, isTaken: boolean): Text[] {
  const original = oneLine(item.original)
  if (item.action === 'gateway') return [styled('dim', `  - ${original}: mcpmoor's own gateway`)]
  if (item.action === 'present') {
    return [
      styled('dim', `  = ${original}: already here${item.name === item.original ? '' : ` as ${oneLine(item.name)}`}`),
    ]
  }
  if (item.action === 'refuse') {
    const why = withHint(item.reason, { hint: refusalHint(item) })
    return [['  ', styled('red', '✘'), ' ', oneLine(`${original}: ${why}`)]]
  }
  const { name, scope, entry, added, notes } = item
  const facts = [`${scope} scope`, entry.disabled && 'switched off', item.unapproved && 'pending approval']
  const title = `${original}${name === item.original ? '' : ` as ${name}`} (${facts.filter(Boolean).join(', ')})`
  const mark = isTaken ? styled('green', '+') : styled('yellow', '?')
  const warnings = (added ?? item).warnings.map((note) => withHint(note.message, note))
  if (item.source.kind === 'user' && !('headersHelper' in entry))
    return [['  ', mark, ` ${title}: ${shownServer(item).endpoint}`], ...[...notes, ...warnings].map(aside)]
  const masked = literalSecrets(entry).map((field) => `what looks like a secret is masked in ${field}`)
  // Whoever agrees to a stranger's entry has to see every field of it, and a helper is a second command.
  const fields = entryLines({ name, scope, entry }).slice(1)
  return [
    ['  ', mark, ` ${title}:`],
    ...fields.map((line) => ['    ', line]),
    ...[...masked, ...notes, ...warnings].map(aside),
  ]
}

/** Each source with what becomes of its servers. */
export function importLines(items: ImportItem[], isTaken: (item: ImportItem) => boolean): Text[] {
  return items.flatMap((item, index) => [
    ...(item.source === items[index - 1]?.source ? [] : [heading(item.source)]),
    ...itemLines(item, isTaken(item)),
  ])
}

/** Claude Code reads the files that an import writes to. */
export function claudeCodeLines(items: NewItem[], dryRun: boolean): Text[] {
  const line = (text: string, some: NewItem[]) =>
    some.length > 0 ? [oneLine(`${text}: ${some.map(({ name }) => name).join(', ')}`)] : []
  const limited = items.filter(({ hidden, entry }) => hidden && !entry.disabled)
  return [
    ...line(
      `Claude Code reads the same files, and ${dryRun ? 'would gain' : 'gains'}`,
      items.filter(({ hidden }) => !hidden),
    ),
    ...line(
      'Claude Code would ignore their limits, so it gets these only through the gateway (mcpmoor install claude-code)',
      limited,
    ),
  ]
}

/** One item of `import --json`. `untaken` is the status of a server that could have been imported. */
export function itemJson(item: ImportItem, untaken: string) {
  const { source, original, line, notes } = item
  const common = { name: original, original, client: source.client, from: source.file, line, notes }
  if (item.action === 'gateway') return { ...common, status: 'gateway' }
  if (item.action === 'present') return { ...common, name: item.name, status: 'present' }
  if (item.action === 'refuse') return { ...common, status: 'refused', reason: item.reason, hint: refusalHint(item) }
  const { name, scope, added } = item
  return {
    ...common,
    name,
    status: added ? 'imported' : untaken,
    scope,
    pending: item.unapproved,
    hiddenFromClaudeCode: item.hidden,
    ...shownServer(item),
    file: added?.file,
    diagnostics: (added ?? item).warnings.map(diagnosticJson),
  }
}
