import { type Diagnostic, oneLine, shellWord } from '@mcpmoor/diagnostics'
import type { ToolCosts } from '@mcpmoor/host/doctor'
import { shownServer } from '@mcpmoor/loader'
import type { Definition } from '@mcpmoor/scopes'
import { amount, counted, labelled, styled, type Text } from '../framework/text.ts'
import { type Health, healthJson } from '../servers/health.ts'
import { countOf } from './diagnostics.ts'
import { definitionJson, field, placeOf } from './entry.ts'
import { diagnosticJson, diagnosticLine, withHint } from './remedy.ts'
import { issueOf, isUnhealthy, statusText } from './status.ts'

/** All that `doctor` has found out about one server. */
export interface Examined {
  health: Health
  /** For a server that answered. */
  costs?: ToolCosts
  findings: Diagnostic[]
}

export const isFaulty = ({ health, findings }: Examined): boolean =>
  isUnhealthy(health.state) || findings.some(({ severity }) => severity === 'error')

/** Why the server is not connected and what mends it. A finding that names the cause is plainer than the failure. */
function trouble({ health, findings }: Examined): { issue?: string; hint?: string } {
  const { issue, hint } = issueOf(health.state)
  if (health.state.status !== 'failed') return { issue, hint }
  const isLocal = health.planned.entry.type === 'stdio'
  const isRefusal = /\b40[13]\b/.test(issue ?? '')
  const program = findings.find(({ severity }) => severity === 'error')
  const variable = findings.find(
    ({ code, field }) => code === 'missing-variable' && (isLocal || isRefusal || field === 'url'),
  )
  const otherwise = isLocal
    ? `see all that it says with "mcpmoor logs ${shellWord(health.name)}"`
    : `check ${isRefusal ? 'the credentials in its headers' : 'its URL, and that the server is up'}`
  return { issue, hint: program?.hint ?? (variable && withHint(variable.message, variable)) ?? hint ?? otherwise }
}

export function examinedJson(examined: Examined) {
  const { health, costs, findings } = examined
  return {
    ...healthJson(health),
    ...trouble(examined),
    shadows: health.planned.shadows.map(definitionJson),
    ...costs,
    diagnostics: findings.map(diagnosticJson),
  }
}

const origin = (definition: Definition) =>
  oneLine([`${definition.scope} scope`, placeOf(definition)].filter(Boolean).join(', '))
const findingLine = (note: Diagnostic) => labelled(note.severity, oneLine(diagnosticLine(note)))

function costLines({ tokens, alwaysLoaded, largest, leftOut }: ToolCosts): Text[] {
  const always = alwaysLoaded > 0 ? `, ${amount(alwaysLoaded)} of them always loaded` : ''
  const top = largest.map((item) => `${oneLine(item.tool)} ${amount(item.tokens)}`).join(', ')
  return [
    ...(tokens > 0 ? [field('Cost', `about ${amount(tokens)} tokens${always} (largest: ${top})`)] : []),
    ...leftOut.map(({ tool, reason }) => [
      '  ',
      labelled('warning', oneLine(`the tool ${tool} is left out for a model because ${reason}`)),
    ]),
  ]
}

function serverLines(examined: Examined): Text[] {
  const { health, costs, findings } = examined
  const { planned, state } = health
  const { issue, hint } = trouble(examined)
  const shown =
    state.status === 'failed'
      ? findings.filter(({ severity, message }) => severity !== 'error' && !hint?.startsWith(message))
      : findings
  return [
    [styled('bold', oneLine(health.name)), '  ', statusText(health)],
    field('From', origin(planned)),
    field(planned.entry.type === 'stdio' ? 'Command' : 'URL', shownServer(planned).endpoint),
    ...planned.shadows.map((other) => field('Shadows', `${origin(other)}: ${shownServer(other).endpoint}`)),
    ...(issue ? [field('Why', oneLine(issue))] : []),
    ...(hint ? [field('Fix', styled('cyan', oneLine(hint)))] : []),
    ...(costs ? costLines(costs) : []),
    ...shown.map((note) => ['  ', findingLine({ ...note, file: undefined })]),
    '',
  ]
}

/** Each server, then the files, then the totals. */
export function reportLines(examined: Examined[], general: Diagnostic[], tokens: number): Text[] {
  const errors = examined.filter(isFaulty).length + countOf(general, 'error')
  const warnings = examined.reduce(
    (sum, { findings, costs }) => sum + countOf(findings, 'warning') + (costs?.leftOut.length ?? 0),
    countOf(general, 'warning'),
  )
  const cost = `Listing every tool costs a model about ${amount(tokens)} tokens. With search on, it gets only those it looks up.`
  return [
    ...examined.flatMap(serverLines),
    ...(general.length > 0 ? [...general.map(findingLine), ''] : []),
    `${counted(examined.length, 'server')}, ${counted(errors, 'error')}, ${counted(warnings, 'warning')}`,
    ...(tokens > 0 ? [cost] : []),
    ...(examined.length + general.length === 0 ? ['Add one with "mcpmoor add" or "mcpmoor import".'] : []),
  ]
}
