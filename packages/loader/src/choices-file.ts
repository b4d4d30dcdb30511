import path from 'node:path'
import { isObject } from '@mcpmoor/raw-json'
import type { ApprovalChoice, VariableGrant } from '@mcpmoor/scopes'
import { type StateFile, stateFile, type StateFormat } from '@mcpmoor/store'
import { parseState } from '@mcpmoor/store/internal'
import type { Parsed, Reading } from './reading.ts'

/** What the user has told mcpmoor. Claude Code does not read it. */
export interface Choices {
  trusted: string[]
  servers: ApprovalChoice[]
  grants?: VariableGrant[]
}

const isChoice = (value: unknown) =>
  isObject(value) &&
  typeof value.file === 'string' &&
  typeof value.name === 'string' &&
  (value.approved === undefined || typeof value.approved === 'string') &&
  isStrings(value.pins ?? [])

const isStrings = (value: unknown) => Array.isArray(value) && value.every((item) => typeof item === 'string')

const isGrant = (value: unknown) =>
  isObject(value) && isStrings([value.source, value.name, value.approved]) && isStrings(value.variables)

const FORMAT: StateFormat<Choices> = {
  version: 1,
  empty: () => ({ trusted: [], servers: [] }),
  isValid: ({ trusted, servers, grants = [] }) =>
    isStrings(trusted) &&
    Array.isArray(servers) &&
    servers.every(isChoice) &&
    Array.isArray(grants) &&
    grants.every(isGrant),
}

export const choicesFile = (stateFolder: string): StateFile<Choices> =>
  stateFile(path.join(stateFolder, 'approvals.json'), FORMAT)

export function readChoices(reading: Reading, stateFolder: string): Choices {
  const parse = (text: string, file: string): Parsed<Choices> => {
    const { state, problem } = parseState(text, file, FORMAT)
    return problem ? { problem } : { value: state }
  }
  return reading.read(choicesFile(stateFolder).file, { kind: 'choices', parse, blocks: 'project' }) ?? FORMAT.empty()
}
