import type { DescribeRemedy } from '@mcpmoor/diagnostics'
import { truncate } from '@mcpmoor/tool-schema'
import type { ServerStatus } from '../api.ts'
import type { Directory } from './directory.ts'
import { toldToModel } from './results.ts'

// What a model is told about the servers themselves.

/** The servers' instructions at the start, all together. One that does not fit comes with its first search result. */
const MAX_INSTRUCTIONS_LENGTH = 12_000
const MAX_NAMES_LENGTH = 10_000
const MAX_PROBLEMS = 20
const MAX_PROBLEM_LENGTH = 400

const mayStart = ({ state }: ServerStatus) => !('reason' in state)

export function serverNames(statuses: ServerStatus[]): string {
  const names = statuses.filter(mayStart).map(({ name }) => name)
  return truncate(names.join(', '), MAX_NAMES_LENGTH) || 'none'
}

export function instructionsOf({ state }: ServerStatus, maxLength: number): string | undefined {
  const text = 'details' in state ? state.details.instructions?.trim() : undefined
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
): string[] {
  const lines = [
    ...statuses.flatMap((status) => problemOf(status, describe) ?? []),
    ...leftOut.map(({ name, reason }) => `the tool ${name} is left out because ${reason}`),
  ]
  const more = lines.length - MAX_PROBLEMS
  return [
    ...lines.slice(0, MAX_PROBLEMS).map(shorten),
    ...(more > 0 ? [toldToModel(`and ${more} more`, { remedy: { action: 'diagnose' } }, describe)] : []),
  ]
}

/** The opening text. The servers whose instructions it holds are added to `told`. */
export function opening(statuses: ServerStatus[], trouble: string[], maxLength: number, told: Set<string>): string {
  const parts = trouble.length > 0 ? [`Unavailable at start:\n${trouble.map((line) => `- ${line}`).join('\n')}`] : []
  let room = Math.max(MAX_INSTRUCTIONS_LENGTH, maxLength)
  for (const status of statuses) {
    const text = instructionsOf(status, maxLength)
    if (!text || text.length > room) continue
    room -= text.length
    told.add(status.name)
    parts.push(`## ${status.name}\n${text}`)
  }
  return parts.join('\n\n')
}
