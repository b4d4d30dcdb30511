import { McpmoorError } from '@mcpmoor/diagnostics'
import { OWN_SECRETS } from '@mcpmoor/env'
import {
  approvalDigest,
  type ApprovalChoice,
  type Definition,
  type VariableGrant,
  grantOf,
  isForeign,
  makePlan,
  rejectingFile,
  type Snapshot,
} from '@mcpmoor/scopes'
import { realPath } from '@mcpmoor/store/internal'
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

export interface DecisionOptions {
  /** The names of credentials to grant to each server, or to take back. The server may be a plugin's or an agent file's. */
  env?: readonly string[]
}

/** A change to a grant. It is made under the file's lock, so that two commands lose none of each other's variables. */
type GrantChange = (grants: VariableGrant[]) => VariableGrant[]

export async function saveChoices(
  { folders }: Snapshot,
  choices: ApprovalChoice[],
  changes: GrantChange[] = [],
): Promise<string> {
  const store = choicesFile(folders.state)
  const isReplaced = (old: ApprovalChoice) => choices.some(({ file, name }) => old.file === file && old.name === name)
  const hasLapsed = (grant: VariableGrant) =>
    choices.some(
      ({ file, name, approved }) => grant.source === file && grant.name === name && grant.approved !== approved,
    )
  await store.update((state) => {
    const grants = changes.reduce((all, change) => change(all), state.grants?.filter((old) => !hasLapsed(old)) ?? [])
    const servers = [...state.servers.filter((old) => !isReplaced(old)), ...choices]
    return { ...state, servers, grants: grants.length > 0 ? grants : undefined }
  })
  return store.file
}

function changeGrant(server: Definition, snapshot: Snapshot, change: (variables: string[]) => string[]): GrantChange {
  return (grants) => {
    const grant = grantOf(server, { ...snapshot, grants })
    const variables = change(grant.variables)
    const others = grants.filter(({ source, name }) => source !== grant.source || name !== grant.name)
    return variables.length > 0 ? [...others, { ...grant, variables }] : others
  }
}

function checkVariable(name: string): void {
  // It is not quoted: `NAME=value` is the usual mistake.
  if (!/^[A-Za-z_]\w*$/.test(name)) {
    throw new McpmoorError(
      'usage',
      'the name of a variable holds only letters, digits and _, and starts with no digit',
      {
        hint: 'give the name alone; the server gets the value that your environment has when it starts',
      },
    )
  }
  if (OWN_SECRETS.includes(name.toUpperCase()))
    throw new McpmoorError('usage', `${name} is mcpmoor's own secret, which no server inherits`)
}

/** The server that a grant is for: one that is kept from the user's credentials. */
function grantee(subject: Subject, snapshot: Snapshot): Definition {
  const { servers, waiting } = makePlan(snapshot)
  const name = typeof subject === 'string' ? subject : subject.name
  const named =
    typeof subject === 'string' ? [...servers, ...waiting].filter((other) => other.name === name) : [subject]
  const server = named.find(isForeign) ?? named[0]
  if (!server) throw unknownServer(name, servers, snapshot)
  if (server.entry.type !== 'stdio')
    throw new McpmoorError('usage', `"${name}" is a remote server, which inherits no variable`, { server: name })
  if (isForeign(server)) return server
  throw new McpmoorError('usage', `"${name}" is in the ${server.scope} scope, so no credential is kept from it`, {
    hint: 'its entry says what it gets, with "env" and "inheritEnv"',
    server: name,
  })
}

function projectDefinition(subject: Subject, snapshot: Snapshot): Definition & { file: string } {
  const { definitions } = snapshot
  const inProject = definitions.filter(({ scope }) => scope === 'project')
  const name = typeof subject === 'string' ? subject : subject.name
  const found =
    typeof subject === 'object' && subject.scope === 'project'
      ? subject
      : inProject.find((other) => other.name === name)
  if (found?.file)
    return {
      name,
      scope: 'project',
      file: found.file,
      line: found.line,
      entry: found.entry,
      ...(found.lock && { lock: found.lock }),
    }
  const other = definitions.find((definition) => definition.name === name)
  if (!other) throw unknownServer(name, inProject, snapshot, 'project server')
  throw new McpmoorError(
    'usage',
    `"${name}" is in the ${other.scope} scope, and only project servers are approved or rejected`,
    {
      hint: 'enable or disable it instead',
      remedy: { action: 'enable-or-disable', server: name },
      server: name,
    },
  )
}

/** Lets project servers start, for as long as each entry, its locked package and the real path of its file stay the same. */
export async function approve(
  options: PlanOptions,
  subjects: readonly Subject[],
  { env = [] }: DecisionOptions = {},
): Promise<Decided> {
  env.forEach(checkVariable)
  const { snapshot } = await startEditing(options)
  const servers = subjects.map((subject) => (env.length > 0 ? grantee : projectDefinition)(subject, snapshot))
  const choices = servers
    .filter(({ scope }) => scope === 'project')
    .map((server) => {
      const { name, file = '' } = server
      const rejectedIn = rejectingFile(name, snapshot)
      const pins = server.lock?.pin ? [server.lock.pin] : undefined
      if (!rejectedIn) return { file, name, approved: approvalDigest(server, realPath(file)), pins }
      throw new McpmoorError('needs-approval', `"${name}" is listed in "disabledMcpjsonServers" in ${rejectedIn}`, {
        hint: 'take it off that list, or empty the lists that Claude Code keeps',
        remedy: { action: 'reset-choices' },
        server: name,
      })
    })
  const granting = (before: string[]) => [...new Set([...before, ...env])]
  const changes = env.length > 0 ? servers.map((server) => changeGrant(server, snapshot, granting)) : []
  return {
    file: await saveChoices(snapshot, choices, changes),
    servers: servers.map((server) => ({ ...server, granted: granting(grantOf(server, snapshot).variables) })),
  }
}

/** Keeps project servers from starting, whatever a settings file approves. With `env`, only takes those grants back. */
export async function reject(
  options: PlanOptions,
  subjects: readonly Subject[],
  { env = [] }: DecisionOptions = {},
): Promise<Decided> {
  env.forEach(checkVariable)
  const { snapshot } = await startEditing(options)
  if (env.length > 0) return revoke(subjects, env, snapshot)
  const { choices = [], definitions, folders } = snapshot
  const isSeen = ({ file, name }: ApprovalChoice) =>
    definitions.some((other) => other.file === file && other.name === name)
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

async function revoke(subjects: readonly Subject[], env: readonly string[], snapshot: Snapshot): Promise<Decided> {
  const servers = subjects.map((subject) => grantee(subject, snapshot))
  const changes = servers.map((server) => {
    const { variables } = grantOf(server, snapshot)
    const unknown = env.find((name) => !variables.includes(name))
    if (unknown === undefined) return changeGrant(server, snapshot, (all) => all.filter((name) => !env.includes(name)))
    const hint = variables.length > 0 ? `it was granted ${variables.join(', ')}` : undefined
    throw new McpmoorError('usage', `${unknown} was not granted to "${server.name}"`, { hint, server: server.name })
  })
  return { file: await saveChoices(snapshot, [], changes), servers }
}
