import { approve, reject, setEnabled } from '@mcpmoor/loader'
import { whatWillRun } from '../commands/approve.ts'
import { styled } from '../framework/text.ts'
import type { Health } from '../servers/health.ts'
import { updateAgents } from '../servers/keep-in-step.ts'
import { planOptions } from '../servers/plan-options.ts'
import { catalog } from './catalog.ts'
import { choose } from './page.ts'
import type { Binding, Panel } from './screen.ts'
import { rowId, serverRows } from './server-rows.ts'
import { clearSignIn, signIn } from './sign-in.ts'

/** What can be done with a server in its present state. Enter does the first. */
export function serverActions(panel: Panel, health: Health): Binding[] {
  const { name, planned } = health
  const { status } = health.state
  const isReady = planned.verdict.kind === 'ready'
  const canSignIn = isReady && (planned.entry.type === 'http' || planned.entry.type === 'sse')

  async function decide() {
    const content = [...whatWillRun(planned), '', styled('bold', `Let "${name}" run, exactly as above?`)]
    const answer = await choose(panel, { path: [name, 'approve'], content, yes: 'approve', no: 'reject' })
    if (!answer) return
    // The definition that was shown is what is approved: one edited meanwhile stays pending.
    await (answer === 'yes' ? approve : reject)(planOptions(panel.cli), [planned])
    await panel.reload()
    const isPending = serverRows(panel.host).some(
      (row) => rowId(row) === rowId(health) && row.state.status === 'pending',
    )
    if (isPending) panel.say(styled('yellow', `${name} changed while it was shown, so it is still pending`))
    else panel.say(`${answer === 'yes' ? 'Approved' : 'Rejected'} ${name}`)
    await followInAgents()
  }
  const followInAgents = () => updateAgents(panel.cli, [name], (text) => panel.say(styled('yellow', text)))
  const switchTo = (enabled: boolean) => async () => {
    await setEnabled(planOptions(panel.cli), name, enabled)
    await panel.reload()
    panel.say(`${enabled ? 'Enabled' : 'Disabled'} ${name} in this project`)
    await followInAgents()
  }

  const actions: (Binding | false)[] = [
    (status === 'connected' || status === 'cached') && {
      key: 't',
      label: 'browse',
      act: () => panel.open(catalog(panel, name)),
    },
    (status === 'pending' || status === 'rejected') && { key: 'a', label: 'approve', act: decide },
    canSignIn && {
      key: 's',
      label: status === 'needs-auth' ? 'sign in' : undefined,
      act: () => signIn(panel, planned),
    },
    isReady && { key: 'r', label: 'reconnect', act: () => panel.host.reconnect(name) },
    isReady && { key: 'd', label: 'disable', act: switchTo(false) },
    status === 'disabled' && { key: 'e', label: 'enable', act: switchTo(true) },
    canSignIn && {
      key: 'c',
      label: status === 'connected' ? 'sign out' : undefined,
      act: () => clearSignIn(panel, planned),
    },
  ]
  return actions.filter((action) => action !== false)
}
