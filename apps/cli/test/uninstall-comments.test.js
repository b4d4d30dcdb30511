import { sandbox } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'

async function editedMeanwhile(client, file, text, edit) {
  const box = sandbox()
  box.write(file, text)
  await box.run(['import', client])
  await box.run(['install', client])
  box.write(file, edit(box.read(file)))
  await box.run(['uninstall', client])
  return box.read(file)
}

test.for(['', '"trust": true, '])('the comments in a JSON entry with %j come back to an edited file', async (own) => {
  const entry = `{\r\n    ${own}"command": "a",\r\n    "env": {\r\n      // "MODE": "old"\r\n      "MODE": "new"\r\n    }\r\n  }`
  const text = `\ufeff{"mcpServers": {\r\n  "notes": ${entry}\r\n}}\r\n`
  const after = await editedMeanwhile('gemini', '~/.gemini/settings.json', text, (now) => `${now}// edited\r\n`)
  expect(after).toContain(entry)
  expect(after).toContain('// edited')
})

test("the comments in Codex's table come back after it has saved an approval", async () => {
  const table = '[mcp_servers.notes]\n# command = "old"\ncommand = "a" # pinned\n'
  const approval = '\n[mcp_servers.notes.tools.echo]\napproval_mode = "approve"\n'
  expect(await editedMeanwhile('codex', '~/.codex/config.toml', table, (now) => now + approval)).toBe(table + approval)
})
