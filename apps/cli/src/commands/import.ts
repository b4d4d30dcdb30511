import { didYouMean, McpmoorError, oneLine, shellWord } from '@mcpmoor/diagnostics'
import { applyImport, type ImportChoices, type ImportItem, planImport } from '@mcpmoor/clients'
import type { WritableScope } from '@mcpmoor/loader'
import { reportDiagnostics } from '../display/diagnostics.ts'
import { diagnosticJson } from '../display/remedy.ts'
import { canAsk, type Invocation } from '../framework/context.ts'
import { EXIT, usage } from '../framework/failure.ts'
import { counted } from '../framework/text.ts'
import { gatherSources } from '../import/gather-sources.ts'
import { claudeCodeLines, fromRepository, importLines, isNew, itemJson, type NewItem } from '../import/import-report.ts'
import { updateAgents } from '../servers/keep-in-step.ts'
import { planOptions } from '../servers/plan-options.ts'

export const run = (cli: Invocation): Promise<number> => importFrom(cli, cli.args)

function choicesOf(cli: Invocation, scope: WritableScope | undefined, mayAsk: boolean): ImportChoices {
  const pairs = cli.values('rename').map((pair): [string, string] => {
    const [, old, name] = /^(.+)=([^=]+)$/s.exec(pair) ?? []
    if (old === undefined || name === undefined) throw usage('--rename takes OLD=NEW')
    return [old, name]
  })
  const named = [...cli.values('only'), ...cli.values('approve')]
  // On a terminal, picking a server is agreeing to it.
  const agrees = (name: string) => mayAsk || named.includes(name)
  return {
    scope,
    rename: new Map(pairs),
    only: cli.flag('only') ? named : undefined,
    agrees,
    allowSecrets: cli.flag('allow-secrets'),
  }
}

function checkNamed(cli: Invocation, items: ImportItem[], { rename }: ImportChoices): void {
  const names = items.map(({ original }) => original)
  // Under --only, the other servers were not looked at.
  const renamed = cli.flag('only') ? [] : (rename?.keys() ?? [])
  const unknown = [...cli.values('only'), ...cli.values('approve'), ...renamed].find((name) => !names.includes(name))
  if (unknown === undefined) return
  throw new McpmoorError('unknown-server', `there is no server "${unknown}" to import`, {
    hint: didYouMean(unknown, names) ?? 'see what there is with "mcpmoor import --dry-run"',
  })
}

async function pick(cli: Invocation, items: ImportItem[]): Promise<NewItem[]> {
  const offered = items.filter(isNew).filter((item) => !fromRepository(item) || item.source.named)
  cli.out.note(...importLines(items, (item) => isNew(item) && offered.includes(item)))
  const choices = items.filter(isNew).map((item) => ({
    value: item,
    label: `${item.name}${fromRepository(item) ? " (the repository's: it can run once imported)" : ''}`,
  }))
  const { questions } = await import('../terminal/questions.ts')
  return questions(cli).selectMany('Import which servers? Space picks, Enter goes on.', choices, offered)
}

/** The whole of `import`, for the sources that `words` name. */
export async function importFrom(cli: Invocation, words: string[], defaultScope?: WritableScope): Promise<number> {
  const scope = (cli.value('scope') as WritableScope | undefined) ?? defaultScope
  const isDecided = ['dry-run', 'yes', 'only', 'approve'].some((flag) => cli.flag(flag))
  const mayAsk = !isDecided && !words.includes('-') && canAsk(cli)
  const [options, choices, dryRun] = [planOptions(cli), choicesOf(cli, scope, mayAsk), cli.flag('dry-run')]
  const sources = await gatherSources(cli, words)
  const { items, problems } = await planImport(options, sources, choices)
  reportDiagnostics(cli, problems)
  if (problems.length === 0) checkNamed(cli, items, choices)

  const fresh = items.filter(isNew)
  const asks = mayAsk && fresh.length > 0
  const unasked = fresh.filter(({ unapproved, scope }) => !unapproved || scope === 'project')
  const taken = new Set<ImportItem>(asks ? await pick(cli, items) : unasked)

  const done: ImportItem[] = []
  for (const item of items) {
    cli.signal.throwIfAborted()
    done.push(taken.has(item) && !dryRun ? await applyImport(options, item, choices) : item)
  }
  const added = done.flatMap((item) => (isNew(item) && item.added) || [])
  const held = asks ? [] : fresh.filter((item) => !taken.has(item))
  const untaken = (item: ImportItem) => (taken.has(item) ? 'would-import' : asks ? 'skipped' : 'needs-approval')
  const isTaken = (item: ImportItem) => taken.has(item) || (isNew(item) && item.added !== undefined)
  const arrived = done.flatMap((item) => ((isNew(item) && item.added) || item.action === 'present' ? item.name : []))
  const agents = dryRun ? [] : await updateAgents(cli, arrived)
  // Whoever was asked has seen the list, and is told only of what has since been refused or found here.
  const shown = asks ? done.filter((item) => !items.includes(item) && !isNew(item)) : done
  const summary = dryRun
    ? `Would import ${counted(taken.size, 'server')}`
    : `Imported ${counted(added.length, 'server')}`
  cli.out.result(
    { servers: done.map((item) => itemJson(item, untaken(item))), dryRun, diagnostics: problems.map(diagnosticJson) },
    [
      ...importLines(shown, isTaken),
      items.length + problems.length === 0 ? 'No servers were found' : summary,
      ...new Set(added.map(({ file }) => `File changed: ${file}`)),
      ...claudeCodeLines(done.filter(isNew).filter(isTaken), dryRun),
      ...agents,
    ],
  )
  if (asks)
    reportDiagnostics(
      cli,
      added.flatMap(({ warnings }) => warnings),
    )

  const refused = done.filter(({ action }) => action === 'refuse').map(({ original }) => original)
  if (refused.length > 0) cli.out.warn(oneLine(`cannot be imported: ${refused.join(', ')}`))
  const pending = done.filter(isNew).filter((item) => item.unapproved && item.added)
  if (held.length > 0) {
    const flags = held.map(({ original }) => `--approve${original.startsWith('-') ? '=' : ' '}${shellWord(original)}`)
    cli.out.hint(oneLine(`what is marked ? came with the repository; to let it run, add ${flags.join(' ')}`))
  } else if (pending.length > 0) {
    const command = `mcpmoor approve ${pending.map(({ name }) => shellWord(name)).join(' ')}`
    cli.out.hint(`what came with the repository waits in .mcp.json; to let it run: ${command}`)
  } else if (added.length > 0) cli.out.tip('Next: mcpmoor doctor')

  const isHere = done.some((item) => item.action !== 'refuse')
  const gaveNothing = items.length === 0 && sources.some(({ kind }) => kind === 'given')
  if (problems.length > 0 || gaveNothing || (items.length > 0 && !isHere)) return EXIT.usage
  return held.length > 0 && !dryRun ? EXIT.permission : EXIT.done
}
