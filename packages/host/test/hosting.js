import { closeAfterTest, sandbox } from '@mcpmoor/testkit'
import { createHost } from '../src/index.ts'
import { loadPlan } from '@mcpmoor/loader'

/** A host for these user-scope servers in a temporary home. `again()` makes another on the same files. */
export async function hosting(servers, { env, settings, ...options } = {}) {
  const box = sandbox()
  box.configure(servers)
  if (settings) box.write('~/.claude/settings.json', settings)
  const plan = (more) => loadPlan({ cwd: box.project, env: { ...box.env, ...env, ...more } })
  const again = async (more) => closeAfterTest(createHost(await plan(), { ...options, ...more }))
  const host = await again()
  const events = []
  host.on((event) => events.push(event))
  return { box, host, plan, again, events }
}

export const textOf = (result) => (result.value ?? result).content[0].text
export const say = async (host, ...call) => textOf(await host.call(...call))
export const namesOf = (listed) => listed.map(({ definition }) => definition.value.name)
