import { oneLine } from '@mcpmoor/diagnostics'
import type { Finding, ServerCheck } from '@mcpmoor/host/doctor'
import { amount, clipped, counted, labelled, styled, type Text } from '../framework/text.ts'
import { countOf } from './diagnostics.ts'
import { field, serverField } from './entry.ts'

const MAX_PLACES = { error: 20, warning: 3 }
const MAX_MESSAGE_LENGTH = 400

export function checkJson(server: string, { details, startMs, counts, costs, findings }: ServerCheck) {
  const [errors, warnings] = [countOf(findings, 'error'), countOf(findings, 'warning')]
  const { tokens, largest } = costs
  const facts = { serverInfo: details?.info, protocolVersion: details?.revision, startMs, counts, tokens, largest }
  return { ok: errors === 0, server, ...facts, errors, warnings, findings }
}

function placeOf({ tool, prompt, resource, field }: Finding): string {
  const [kind, name] = Object.entries({ tool, prompt, resource }).find(([, name]) => name !== undefined) ?? []
  return oneLine([kind && `${kind} "${name}"`, field].filter(Boolean).join(', '))
}

/** Findings that differ only in their place are told once. */
function findingLines(findings: Finding[]): Text[] {
  const kinds = new Map<string, Finding[]>()
  for (const finding of findings) {
    const key = JSON.stringify([finding.severity, finding.message, finding.hint])
    const kind = kinds.get(key) ?? []
    kinds.set(key, kind)
    kind.push(finding)
  }
  return [...kinds.values()].flatMap((all) => {
    const [{ severity, code, message, hint }] = all as [Finding]
    const places = all.map(placeOf).filter(Boolean)
    const shown = places.slice(0, MAX_PLACES[severity === 'error' ? 'error' : 'warning'])
    // What a server printed as it failed is worth its lines.
    const words =
      code === 'connection-failed' ? message.replaceAll('\n', '\n    ') : clipped(oneLine(message), MAX_MESSAGE_LENGTH)
    return [
      [labelled(severity, words), styled('dim', ` [${code}]`)],
      ...shown.map((place) => field('At', place)),
      ...(places.length > shown.length ? [styled('dim', `      and ${places.length - shown.length} more`)] : []),
      ...(hint ? [field('Fix', styled('cyan', oneLine(hint)))] : []),
      '',
    ]
  })
}

/** The findings, and then the facts and the totals, which so stay in view. */
export function checkLines(server: string, { details, startMs, counts, costs, findings }: ServerCheck): Text[] {
  const { tools, prompts, resources, resourceTemplates } = counts
  const lists = Object.entries({ tool: tools, prompt: prompts, resource: resources, template: resourceTemplates })
  const largest = costs.largest.map(({ tool, tokens }) => `${oneLine(tool)} ${amount(tokens)}`).join(', ')
  const [errors, warnings] = [countOf(findings, 'error'), countOf(findings, 'warning')]
  const facts = details && [
    serverField(details),
    field('Lists', lists.map(([noun, number]) => counted(number, noun)).join(', ')),
    field('Start', `${amount(startMs)} ms`),
    ...(largest ? [field('Cost', `about ${amount(costs.tokens)} tokens (largest: ${largest})`)] : []),
  ]
  return [
    ...findingLines(findings),
    [
      styled('bold', oneLine(server)),
      '  ',
      styled(errors > 0 ? 'red' : 'green', `${errors > 0 ? '✘' : '✔'} ${counted(errors, 'error')}`),
      `, ${counted(warnings, 'warning')}`,
    ],
    ...(facts ?? []),
  ]
}
