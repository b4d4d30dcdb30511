import { oneLine, shellWord } from '@mcpmoor/diagnostics'
import { shownServer } from '@mcpmoor/loader'
import { isObject } from '@mcpmoor/raw-json'
import { definitionJson, entryLines, field, placeOf, serverField, shadowLines } from '../display/entry.ts'
import { diagnosticJson } from '../display/remedy.ts'
import { issueOf, statusText } from '../display/status.ts'
import type { Invocation } from '../framework/context.ts'
import { styled } from '../framework/text.ts'
import { checkHealth, healthJson, heldBack } from '../servers/health.ts'
import { commandHost } from '../servers/command-host.ts'
import { maskedData, serverMask } from '../servers/server-words.ts'
import { findServer } from '../servers/use-server.ts'
import { SCOPE } from '../specs/words.ts'

export async function run(cli: Invocation): Promise<void> {
  const { plan, server } = await findServer(cli, cli.args[0] ?? '')
  const { name, scope, shadows } = server
  const host = commandHost(cli, plan, { cache: false })
  const health = await cli.out.progress.during(`Connecting to ${name}`, checkHealth(host, server, cli.signal))
  const { issue, hint } = issueOf(health.state)
  const said = 'details' in health.state ? health.state.details : undefined
  const mask = serverMask(host, name)
  const details = maskedData(said, mask)
  const { info, revision, instructions } = details ?? {}
  const capabilities = maskedData(said?.capabilities, mask, { keys: true })
  const waiting = plan.waiting.filter((other) => other.name === name).map(heldBack)

  const json = {
    ...healthJson(health),
    entry: shownServer(server).entry,
    serverInfo: info,
    protocolVersion: revision,
    capabilities,
    instructions,
    shadows: shadows.map(definitionJson),
    waiting: waiting.map(healthJson),
    diagnostics: plan.diagnostics
      .filter((note) => note.server === name && note.severity !== 'debug')
      .map(diagnosticJson),
  }
  cli.out.result(json, [
    styled('bold', `${oneLine(name)}:`),
    field('Status', statusText(health)),
    ...(issue ? [field('Issue', issue.replaceAll('\n', '\n    '))] : []),
    ...(hint ? [field('Fix', oneLine(hint))] : []),
    ...entryLines(server),
    ...(details ? [serverField(details)] : []),
    ...(capabilities ? [field('Capabilities', oneLine(capabilityList(capabilities)))] : []),
    ...(instructions ? [field('Instructions', instructions.trim().replaceAll('\n', '\n    '))] : []),
    ...shadowLines(server),
    ...waiting.map((other) =>
      field('Also', [oneLine(`the project entry ${placeOf(other.planned)} -`), ' ', statusText(other)]),
    ),
  ])
  if (SCOPE.choices?.includes(scope))
    cli.out.tip('', `Remove it: mcpmoor remove ${shellWord(oneLine(name))} -s ${scope}`)
}

/** Such as `tools (listChanged), logging`. */
function capabilityList(capabilities: object): string {
  const names = Object.entries(capabilities).map(([name, value]) => {
    const features = isObject(value) ? Object.keys(value).filter((key) => value[key]) : []
    return features.length > 0 ? `${name} (${features.join(', ')})` : name
  })
  return names.join(', ') || 'none'
}
