import { parseEntryJson, parseJsonc } from '@mcpmoor/config'
import { RawJson } from '@mcpmoor/raw-json'
import type { Invocation } from '../framework/context.ts'
import { readText } from '../framework/read-input.ts'
import { saveServer } from '../servers/save-server.ts'

export async function run(cli: Invocation): Promise<void> {
  const [name = '', json = ''] = cli.args
  const text = json === '-' ? await readText(cli, json) : json
  const entry = parseEntryJson(text, name)
  await saveServer(cli, name, entry, RawJson.parse(parseJsonc(text).document?.plain?.trim() ?? '{}'))
}
