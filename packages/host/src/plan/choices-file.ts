import path from 'node:path'
import { isObject } from '@mcpmoor/raw-json'
import type { Choice } from '@mcpmoor/scopes'
import { parseState, type StateFile, stateFile, type StateFormat } from '@mcpmoor/store'
import type { Parsed, Reading } from './reading.ts'

/** What the user has told mcpmoor. Claude Code does not read it. */
export interface Choices {
  trusted: string[]
  servers: Choice[]
}

const isChoice = (value: unknown) =>
  isObject(value) &&
  typeof value.file === 'string' &&
  typeof value.name === 'string' &&
  (value.approved === undefined || typeof value.approved === 'string')

const FORMAT: StateFormat<Choices> = {
  version: 1,
  empty: () => ({ trusted: [], servers: [] }),
  isValid: ({ trusted, servers }) =>
    Array.isArray(trusted) &&
    trusted.every((folder) => typeof folder === 'string') &&
    Array.isArray(servers) &&
    servers.every(isChoice),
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
