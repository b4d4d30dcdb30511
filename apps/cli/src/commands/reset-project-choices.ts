import { resetProjectChoices } from '@mcpmoor/loader'
import type { Invocation } from '../framework/context.ts'
import { planOptions } from '../servers/plan-options.ts'

export async function run(cli: Invocation): Promise<void> {
  const { files } = await resetProjectChoices(planOptions(cli))
  cli.out.result({ files }, [
    files.length > 0 ? "Forgot this project's approvals and rejections" : 'This project has no approvals or rejections',
    ...files.map((file) => `File changed: ${file}`),
  ])
}
