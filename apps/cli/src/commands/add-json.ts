import { parseEntryJson } from '@mcpmoor/config'
import type { Invocation } from '../frame/context.ts'
import { readText } from '../frame/read-text.ts'
import { saveServer } from '../servers/save-server.ts'

export async function run(cli: Invocation): Promise<void> {
  const [name = '', json = ''] = cli.args
  await saveServer(cli, name, parseEntryJson(json === '-' ? await readText(cli, json) : json, name))
}
