import type { DescribeRemedy } from '@mcpmoor/diagnostics'
import { RawJson } from '@mcpmoor/raw-json'
import { truncate } from '@mcpmoor/tool-schema'
import type { Host, ServerStatus } from '../api.ts'
import { definitionMask } from '../masked-lists.ts'
import type { Directory } from './directory.ts'
import { toldToModel } from './results.ts'

// What a model is told about the servers themselves.

const MAX_PROBLEMS = 20
const MAX_PROBLEM_LENGTH = 400

export const mayStart = ({ state }: ServerStatus): boolean => !('reason' in state)

/** Whether it is on its way up, and has yet to list its tools. */
export const isStarting = ({ state, toolCount }: ServerStatus): boolean =>
  ['idle', 'connecting'].includes(state.status) && toolCount === undefined

export function wholeInstructions(host: Host, { name, state }: ServerStatus): string | undefined {
  const text = 'details' in state ? state.details.instructions : undefined
  return text && definitionMask(host, name, 'model')(RawJson.from<string>(text)).value
}

export function instructionsOf(host: Host, server: ServerStatus, maxLength: number): string | undefined {
  const text = wholeInstructions(host, server)?.trim()
  return text ? truncate(text, maxLength) : undefined
}

function problemOf({ name, state }: ServerStatus, describe: DescribeRemedy | undefined): string | undefined {
  if (state.status === 'connecting') return `"${name}" is still connecting`
  if (state.status === 'pending')
    return toldToModel(`"${name}" waits for its user's approval`, { remedy: state.remedy }, describe)
  if (state.status === 'blocked') return `"${name}" is blocked: ${state.reason}`
  if (!('error' in state)) return undefined
  return `"${name}" ${state.status === 'failed' ? 'failed to connect' : 'needs sign-in'}: ${toldToModel(state.error.message, state.error, describe)}`
}

/** The middle goes, since the end holds the remedy. */
const shorten = (line: string) =>
  line.length > MAX_PROBLEM_LENGTH
    ? truncate(line, MAX_PROBLEM_LENGTH / 2) + line.slice(-MAX_PROBLEM_LENGTH / 2).toWellFormed()
    : line

/** Why tools may be missing: one line for each server that is not there, and each tool that is left out. */
export function problems(
  statuses: ServerStatus[],
  leftOut: Directory['leftOut'],
  describe: DescribeRemedy | undefined,
  maxBytes = Infinity,
): string[] {
  const lines = [
    ...statuses.flatMap((status) => problemOf(status, describe) ?? []),
    ...leftOut.map(({ name, reason }) => `the tool ${name} is left out because ${reason}`),
  ]
  const shown = lines
    .slice(0, MAX_PROBLEMS)
    .map(shorten)
    .filter((line) => (maxBytes -= Buffer.byteLength(JSON.stringify(line))) >= 0)
  const more = lines.length - shown.length
  return [
    ...shown,
    ...(more > 0 ? [toldToModel(`and ${more} more`, { remedy: { action: 'diagnose' } }, describe)] : []),
  ]
}
