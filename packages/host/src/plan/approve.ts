import { McpmoorError } from '@mcpmoor/diagnostics'
import { approvalDigest, type Choice, type Definition, rejectingFile, type Snapshot } from '@mcpmoor/scopes'
import { realPath } from '@mcpmoor/store'
import { choicesFile } from './choices-file.ts'
import { startEditing, unknownServer } from './editing.ts'
import type { PlanOptions } from './options.ts'
import { projectFiles } from './server-files.ts'

export interface Decided {
  /** mcpmoor's own file, where the decision is kept. */
  file: string
  /** The very definitions that were decided on. Print `shownServer()` of each. One in a broken file is left out. */
  servers: Definition[]
}

/** A server's name, or its definition as it was shown to the user: then just that content is approved. */
type Subject = string | Definition

export async function saveChoices({ folders }: Snapshot, choices: Choice[]): Promise<string> {
  const store = choicesFile(folders.state)
  const isReplaced = (old: Choice) => choices.some(({ file, name }) => old.file === file && old.name === name)
  await store.update((state) => ({
    ...state,
    servers: [...state.servers.filter((old) => !isReplaced(old)), ...choices],
  }))
  return store.file
}

function projectDefinition(subject: Subject, snapshot: Snapshot): Definition & { file: string } {
  const { definitions } = snapshot
  const inProject = definitions.filter(({ scope }) => scope === 'project')
  const name = typeof subject === 'string' ? subject : subject.name
  const found =
    typeof subject === 'object' && subject.scope === 'project'
      ? subject
      : inProject.find((other) => other.name === name)
  if (found?.file) return { name, scope: 'project', file: found.file, line: found.line, entry: found.entry }
  const other = definitions.find((definition) => definition.name === name)
  if (!other)
    throw unknownServer(
      name,
      inProject.map((definition) => definition.name),
      snapshot,
      'project server',
    )
  throw new McpmoorError(
    'usage',
    `"${name}" is in the ${other.scope} scope, and only project servers are approved or rejected`,
    {
      hint: 'use "mcpmoor enable" or "mcpmoor disable"',
      server: name,
    },
  )
}

/** Lets project servers start, for as long as each entry and the real path of its file stay the same. */
export async function approve(options: PlanOptions, subjects: readonly Subject[]): Promise<Decided> {
  const { snapshot } = await startEditing(options)
  const servers = subjects.map((subject) => projectDefinition(subject, snapshot))
  const choices = servers.map((server) => {
    const { name, file } = server
    const rejectedIn = rejectingFile(name, snapshot)
    if (!rejectedIn) return { file, name, approved: approvalDigest(server, realPath(file)) }
    throw new McpmoorError('needs-approval', `"${name}" is listed in "disabledMcpjsonServers" in ${rejectedIn}`, {
      hint: 'take it off that list; "mcpmoor reset-project-choices" empties the lists that Claude Code keeps',
      server: name,
    })
  })
  return { file: await saveChoices(snapshot, choices), servers }
}

/** Keeps project servers from starting, whatever a settings file approves. */
export async function reject(options: PlanOptions, subjects: readonly Subject[]): Promise<Decided> {
  const { snapshot } = await startEditing(options)
  const { choices = [], definitions, folders } = snapshot
  const isSeen = ({ file, name }: Choice) => definitions.some((other) => other.file === file && other.name === name)
  // A gateway still runs the servers of a file that is broken or empty now, so their approval can be withdrawn unseen.
  const unseen = choices.filter((choice) => {
    return subjects.includes(choice.name) && projectFiles(folders).includes(choice.file) && !isSeen(choice)
  })
  const servers = subjects
    .filter(
      (subject) =>
        !unseen.some(({ name }) => name === subject) ||
        definitions.some(({ name, scope }) => name === subject && scope === 'project'),
    )
    .map((subject) => projectDefinition(subject, snapshot))
  const rejected = [...servers, ...unseen].map(({ file, name }) => ({ file, name }))
  return { file: await saveChoices(snapshot, rejected), servers }
}
