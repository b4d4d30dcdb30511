import { trust } from '@mcpmoor/loader'
import type { Invocation } from '../framework/context.ts'
import { planOptions } from '../servers/plan-options.ts'

export async function run(cli: Invocation): Promise<void> {
  const result = await trust(planOptions(cli), !cli.flag('revoke'))
  const { folder, file, changed, trusted, alsoTrustedIn } = result
  cli.out.result(result, [
    `${folder} is ${trusted ? 'trusted' : 'not trusted'}`,
    ...(changed ? [`File changed: ${file}`] : []),
  ])
  if (cli.flag('revoke') && alsoTrustedIn) {
    cli.out.warn(
      `Claude Code trusts this folder; to end that, set its "hasTrustDialogAccepted" to false in ${alsoTrustedIn}`,
    )
  }
}
