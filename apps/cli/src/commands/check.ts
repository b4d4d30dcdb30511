import { checkServer } from '@mcpmoor/host/doctor'
import { checkJson, checkLines } from '../display/check-report.ts'
import { hintOf } from '../display/remedy.ts'
import type { Invocation } from '../framework/context.ts'
import { EXIT } from '../framework/failure.ts'
import { commandHost } from '../servers/command-host.ts'
import { maskedData, serverMask } from '../servers/server-words.ts'
import { findServer } from '../servers/use-server.ts'

export async function run(cli: Invocation): Promise<number> {
  if (!cli.flag('watch')) return check(cli)
  return (await import('../watch/run-on-changes.ts')).runOnChanges(cli, cli.args[0] ?? '', check)
}

async function check(cli: Invocation): Promise<number> {
  const { plan, server } = await findServer(cli, cli.args[0] ?? '')
  const { name } = server
  const host = commandHost(cli, plan, { cache: false })
  const found = await cli.out.progress.during(`Checking ${name}`, checkServer(host, name, { signal: cli.signal }))
  // A server may repeat a secret of its entry in a name or a schema.
  const mask = serverMask(host, name)
  const findings = found.findings.map((finding) => {
    const { severity, code } = finding
    return { ...maskedData({ ...finding, hint: hintOf(finding), remedy: undefined }, mask), severity, code }
  })
  const report = { ...maskedData({ ...found, findings: [] }, mask), findings }
  const json = checkJson(name, report)
  cli.out.result(json, checkLines(name, report))
  return json.ok ? EXIT.done : EXIT.failed
}
