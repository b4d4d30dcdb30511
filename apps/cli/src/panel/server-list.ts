import { oneLine } from '@mcpmoor/diagnostics'
import { shownServer } from '@mcpmoor/loader'
import { diagnosticLine } from '../display/remedy.ts'
import { issueOf, isUnhealthy } from '../display/status.ts'
import { counted, type Style, styled, type Text } from '../framework/text.ts'
import type { Health } from '../servers/health.ts'
import { innerWidth, rule } from './draw.ts'
import { excerpt, fit, widthOf } from './layout.ts'
import { page } from './page.ts'
import { picker } from './picker.ts'
import type { Binding, Panel, Screen } from './screen.ts'
import { serverActions } from './server-actions.ts'
import { serverDetails } from './server-details.ts'
import { lacksTools, NO_TOOLS, rowId, serverRows, shownDetails, statusCell } from './server-rows.ts'

const STATUS_WIDTH = 28
/** Below this width, the scope and type are left to the details. */
const WIDE = 70

const KEYS = [
  ['↑ ↓ j k', 'Move; also PgUp, PgDn, Home and End'],
  ['/', 'Filter any list. Servers match by name, status, scope or type'],
  ['enter', 'Do what the server needs next: browse, approve, sign in…'],
  ['t', 'Browse tools, resources and prompts, and run them'],
  ['i', 'Details, with the end of the log'],
  ['a', 'Show what a project server will run, then approve or reject it'],
  ['r  R', 'Reconnect this server; all servers'],
  ['d  e', 'Disable; enable, for this project'],
  ['s  c', 'Sign in; clear the sign-in'],
  ['w', 'Warnings about the configuration'],
  ['esc', 'Go back'],
  ['q', 'Quit; Ctrl-C does so from anywhere'],
  ['', ''],
  ['In a form', 'tab moves, ctrl-s submits, ctrl-j adds a line, "" is empty text'],
].map(([key = '', words = '']): Text => [fit(styled('cyan', key), 11), words])

/** The first screen: every server, with its status. */
export function serverList(panel: Panel, reconnectAll: () => unknown): Screen {
  const { host } = panel
  const choice = picker(
    () => serverRows(host),
    rowId,
    ({ name, state, planned }) => `${name} ${state.status} ${planned.scope} ${planned.entry.type}`,
  )
  const warnings = () => host.plan.diagnostics.filter(({ severity }) => severity !== 'debug')
  const showWarnings = () => {
    const content = () => warnings().flatMap((note) => [diagnosticLine(note), ''])
    panel.open(page(panel, { path: ['warnings'], content }))
  }

  function actions(health: Health): Binding[] {
    const details = { key: 'i', label: 'details', act: () => panel.open(serverDetails(panel, health)) }
    const all = [...serverActions(panel, health), details]
    // Enter only ever opens a screen; it never restarts or switches a server.
    const first = all.find(({ key, label }) => label && 'tasi'.includes(key)) ?? details
    return [
      { ...first, key: 'return' },
      ...all.map((action) => (action === first ? { ...action, label: undefined } : action)),
    ]
  }

  return {
    path: [],
    aside: () => summary(serverRows(host), warnings().length),
    body(size) {
      const width = innerWidth(size)
      const all = serverRows(host)
      if (all.length === 0)
        return [{ text: 'No servers are configured. Add one with "mcpmoor add"; it shows here at once.' }]
      const isWide = width >= WIDE
      const statusWidth = isWide ? STATUS_WIDTH : 15
      const longest = all.reduce((most, { name }) => Math.max(most, widthOf(name)), 24)
      const nameWidth = Math.min(longest, width - statusWidth - (isWide ? 25 : 8))
      const columns = (name: Text, status: Text, tools: Text, scope: string, type: string): Text => [
        [fit(name, nameWidth), '  ', fit(status, statusWidth), ' ', tools],
        isWide ? styled('dim', `  ${scope.padEnd(10)}${type}`) : '',
      ]
      const line = (health: Health) => {
        const { name, toolCount = '', planned } = health
        return columns(
          oneLine(name),
          statusCell(health),
          String(toolCount).padStart(5),
          planned.scope,
          planned.entry.type,
        )
      }
      const aboutRows = size.height < 14 ? 1 : 4
      const rows = choice.rows(size.height - aboutRows - 2, line)
      const head = columns(styled('dim', 'SERVER'), styled('dim', 'STATUS'), styled('dim', 'TOOLS'), 'SCOPE', 'TYPE')
      const selected = choice.selected()
      const position = choice.position()
      const divider = [styled('dim', '─'.repeat(Math.max(0, width - widthOf(position) - 1))), ' ', position]
      const about = excerpt(selected ? aboutServer(panel, selected, width) : [], width, aboutRows)
      return [{ text: head }, ...rows, widthOf(position) > 0 ? { text: divider } : rule(size), ...about]
    },
    onKey: (key) => choice.onKey(key),
    bindings() {
      const selected = choice.selected()
      return choice.bindings([
        ...(selected ? actions(selected) : []),
        { key: 'R', act: reconnectAll },
        {
          key: 'w',
          act: () => (warnings().length > 0 ? showWarnings() : panel.say('The configuration has no warnings.')),
        },
        { key: '?', label: 'keys', act: () => panel.open(page(panel, { path: ['keys'], content: () => KEYS })) },
        { key: 'q', label: 'quit', act: () => panel.quit() },
      ])
    },
  }
}

function summary(all: Health[], warnings: number): Text {
  const count = (test: (health: Health) => boolean) => all.filter(test).length
  const waiting = count(({ state }) => isUnhealthy(state))
  const counts: [number, Style, string][] = [
    [count(({ state }) => state.status === 'connected'), 'green', 'connected'],
    [count(({ state }) => state.status === 'connecting' || state.status === 'idle'), 'cyan', 'starting'],
    [waiting, 'yellow', waiting === 1 ? 'needs you' : 'need you'],
    [warnings, 'yellow', warnings === 1 ? 'warning (w)' : 'warnings (w)'],
  ]
  const parts = counts.map(([count, style, words]) =>
    count > 0 ? [styled('dim', ' · '), styled(style, `${count} ${words}`)] : '',
  )
  return [counted(all.length, 'server'), parts]
}

function aboutServer({ host }: Panel, health: Health, width: number): Text[] {
  const { name, planned, state } = health
  const { issue = lacksTools(health) ? NO_TOOLS : undefined, hint } = issueOf(state)
  const info = shownDetails(host, health)?.info
  const heading = [styled('bold', oneLine(name)), '  ', styled('dim', shownServer(planned).endpoint)]
  return [
    fit(heading, width),
    ...(info ? [oneLine(`${info.title ?? info.name} ${info.version}`)] : []),
    ...(issue ? [styled(state.status === 'failed' ? 'red' : 'yellow', oneLine(issue))] : []),
    ...(hint && (state.status === 'failed' || state.status === 'blocked') ? [oneLine(hint)] : []),
  ]
}
