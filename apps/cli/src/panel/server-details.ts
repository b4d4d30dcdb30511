import { oneLine } from '@mcpmoor/diagnostics'
import { logFiles, type LogRecord } from '@mcpmoor/host'
import { entryLines, field, serverField, shadowLines } from '../display/entry.ts'
import { logLine } from '../display/log-line.ts'
import { logReader } from '../display/log-reader.ts'
import { describeRemedy, diagnosticLine } from '../display/remedy.ts'
import { issueOf, statusText } from '../display/status.ts'
import { styled, type Text } from '../framework/text.ts'
import { heldWords } from '../lock/held-lines.ts'
import type { Health } from '../servers/health.ts'
import { failureLine } from './failure-line.ts'
import { page } from './page.ts'
import type { Panel, Screen } from './screen.ts'
import { serverActions } from './server-actions.ts'
import { lacksTools, NO_TOOLS, rowId, serverRows, shownDetails } from './server-rows.ts'

const LOG_RECORDS = 20

/** All that is known of one server, kept current, with the end of its log. */
export function serverDetails(panel: Panel, opened: Health): Screen {
  const { host } = panel
  const current = () => serverRows(host).find((row) => rowId(row) === rowId(opened))
  const readLog = logReader(logFiles(host.plan, opened.name), (message) => panel.say(message))
  let records: LogRecord[] = []

  function logLines(): Text[] {
    try {
      records = [...records, ...readLog()].slice(-LOG_RECORDS)
      return records.length > 0 ? ['', styled('bold', 'Log'), ...records.map((record) => logLine(record))] : []
    } catch (error) {
      return ['', failureLine(error)]
    }
  }

  function content(): Text[] {
    const health = current()
    if (!health) return ['This server is no longer configured.']
    const { name, state, planned } = health
    const { issue = lacksTools(health) ? NO_TOOLS : undefined, hint } = issueOf(state)
    const details = shownDetails(host, health)
    const notes = host.plan.diagnostics.filter(({ server, severity }) => server === name && severity !== 'debug')
    return [
      field('Status', statusText(health)),
      ...(issue ? [field('Issue', issue)] : []),
      ...(hint ? [field('Fix', oneLine(hint))] : []),
      ...(health.held?.length
        ? [
            field('Held', styled('yellow', heldWords(health.held))),
            field('Fix', describeRemedy({ action: 'check-lock', server: name })),
          ]
        : []),
      ...entryLines(planned),
      ...(details ? [serverField(details)] : []),
      ...shadowLines(planned),
      ...notes.map((note) => field('Warning', diagnosticLine(note))),
      ...logLines(),
      ...(typeof details?.instructions === 'string' ? ['', styled('bold', 'Instructions'), details.instructions] : []),
    ]
  }

  const bindings = () => [current()].flatMap((health) => (health ? serverActions(panel, health) : []))
  return page(panel, { path: [opened.name, 'details'], content, bindings })
}
