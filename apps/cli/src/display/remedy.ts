import {
  type Advice,
  adviceText,
  type Diagnostic,
  formatDiagnostic,
  type Remedy,
  shellWord,
  withAdvice,
} from '@mcpmoor/diagnostics'

const command = (...words: string[]) => ['mcpmoor', ...words].map(shellWord).join(' ')
const run = (...words: string[]) => `run: ${command(...words)}`
const option = (name: string, value: string | undefined) => (value === undefined ? [] : [name, value])

/** The libraries name no command of ours. This is where their remedies become commands. */
export function describeRemedy(remedy: Remedy): string {
  switch (remedy.action) {
    case 'sign-in': {
      const { server = 'NAME', withClientSecret } = remedy
      // A server that was given by its URL has a name that no command takes.
      return run('login', server.startsWith('url:') ? 'URL' : server, ...(withClientSecret ? ['--client-secret'] : []))
    }
    case 'register-client': {
      const client = ['--client-id', 'ID', '--client-secret', '--callback-port', String(remedy.callbackPort)]
      return run('add', '--replace', ...client, remedy.server, 'URL')
    }
    case 'sign-out':
      return run('logout', remedy.server)
    case 'list-secrets':
      return run('secret', 'list', remedy.server)
    case 'set-secret':
      return run('secret', 'set', remedy.server, remedy.variable ?? 'NAME')
    case 'approve':
    case 'enable':
    case 'disable':
      return run(remedy.action, remedy.server)
    case 'enable-or-disable':
      return `${run('enable', remedy.server)}, or: ${command('disable', remedy.server)}`
    case 'grant-variables': {
      const { server, variables, pluginDir, agentFile } = remedy
      const granted = (variables.length > 0 ? variables : ['NAME']).flatMap((name) => ['--env', name])
      return run('approve', server, ...granted, ...option('--plugin-dir', pluginDir), ...option('--agent', agentFile))
    }
    case 'list-tools':
      return run('tools', remedy.server)
    case 'accept-tools':
      return run('accept', remedy.server)
    case 'update-lock':
      return run('lock', '--update', remedy.server)
    case 'check-lock':
      return `${run('lock', '--check', remedy.server)}, and to accept that: ${command('lock', '--update', remedy.server)}`
    case 'remove':
      return `run: ${remedy.scopes.map((scope) => command('remove', remedy.server, '-s', scope)).join(', or: ')}`
    case 'trust':
      return run('trust', ...option('--project', remedy.folder))
    case 'install':
      return run('install', remedy.client, ...option('--own-entry', remedy.ownEntry))
    case 'import':
      return run(remedy.action, ...(remedy.client === undefined ? [] : [remedy.client]))
    case 'list-servers':
      return run('list')
    case 'add-user-server':
      return run('add', '-s', 'user')
    case 'reset-choices':
      return run('reset-project-choices')
    case 'diagnose':
      return run('doctor')
    case 'start-daemon':
      return run('up')
    case 'restart-daemon':
      return `${run('down')}, then: ${command('up')}`
    case 'replace-entry':
      return 'pass --replace to replace it'
    case 'store-secrets':
      return 'use "-s local", or pass --store-secrets'
    case 'give-client-id':
      return 'give --client-id'
    case 'choose-callback-port':
      return 'choose one with --callback-port'
    case 'choose-folder':
      return 'start the gateway with --project FOLDER, or open any folder with --add-dir FOLDER'
    case 'add-folder':
      return 'add a folder with --add-dir'
    case 'serve-claude-code-servers':
      return 'add "--claude-code-servers include" to serve them'
    case 'choose-server':
      return 'add --servers NAME'
  }
}

/** The hint of an error, a diagnostic, a verdict or a warning, with its command at the end. */
export const hintOf = (advice: Advice): string | undefined => adviceText(advice, describeRemedy)

/** What happened, then its hint and command. */
export const withHint = (message: string, advice: Advice): string => withAdvice(message, advice, describeRemedy)

/** A diagnostic as `--json` gives it: the command is part of its hint. */
export const diagnosticJson = (note: Diagnostic): Diagnostic => ({ ...note, hint: hintOf(note), remedy: undefined })

export const diagnosticLine = (note: Diagnostic): string => formatDiagnostic(diagnosticJson(note))
