import { needsPosix, sandbox } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { rulesFor } from '../src/confine.ts'
import { fileAccess } from '../src/files/file-access.js'
import { seatbeltProfile } from '../src/macos/profile.ts'

function parse(profile) {
  const stack = [[]]
  for (const [token] of profile.matchAll(/"(?:\\.|[^"\\])*"|[()]|[^\s()"]+/g)) {
    if (token === '(') stack.push([])
    else if (token === ')') stack.at(-2).push(stack.pop())
    else stack.at(-1).push(token.startsWith('"') ? token.slice(1, -1).replace(/\\(.)/g, '$1') : token)
  }
  expect(stack).toHaveLength(1)
  return stack[0]
}

function matches([kind, ...rest], file) {
  if (kind === 'require-all') return rest.every((filter) => matches(filter, file))
  if (kind === 'require-not') return !matches(rest[0], file)
  if (kind === 'regex') return new RegExp(rest[0]).test(file)
  return file === rest[0] || (kind === 'subpath' && file.startsWith(`${rest[0]}/`))
}

/** Reads a profile as Seatbelt is documented to: the last rule that matches counts. */
function allows(rules, operation, file) {
  const names = (word) =>
    typeof word === 'string' && (word === 'default' || operation.startsWith(word.replace('*', '')))
  const applies = (rule) =>
    rule.some(names) &&
    (!rule.some(Array.isArray) || rule.filter(Array.isArray).some((filter) => matches(filter, file)))
  return rules.findLast(applies)[0] === 'allow'
}

test('the profile for macOS decides as the rules do on Linux, and no path can add a rule to it', () => {
  needsPosix('paths')
  const box = sandbox({ git: true })
  const odd = box.at('~/a "b") (allow default) \\')
  const settings = {
    allowWrite: [odd, box.at('.git')],
    denyWrite: [box.at('fixed')],
    allowRead: ['~/.kube', '~/closed/open'].map(box.at),
    denyRead: ['**/*.pem', '~/closed'].map(box.at),
  }
  const folders = { state: box.at('~/.state'), cache: box.at('~/.cache/mcpmoor') }
  const command = {
    command: 'node',
    args: [box.at('~/.state/packages/a/index.js')],
    env: box.env,
    cwd: box.project,
  }
  const { rules } = rulesFor(command, {
    settings,
    roots: [box.project],
    home: box.at('~/.state/own'),
    userEnv: box.env,
    folders,
  })
  const profile = parse(seatbeltProfile(rules, [4000]))
  const { read, write } = fileAccess(rules, () => '')
  const files = `a fixed/a a/b.pem .git/config .git/index .git/objects/a a/.git/index .MCP.json a/.claude/settings.json a/HEAD a/id_rsa ../a
    ~/closed/a ~/closed/open/a
    ~/a ~/.ssh/a ~/.kube/config ~/.nvm/a ~/.other/a ~/Library/Keychains/a ~/.state/own/a ~/.state/a ~/.state/packages/a/b`
  for (const file of [...files.split(/\s+/).map(box.at), `${odd}/a`]) {
    const decided = ['file-read-data', 'file-write-data'].map((operation) => allows(profile, operation, file))
    expect([file, ...decided]).toEqual([file, !read(file), !write(file)])
  }
  expect(profile.filter((rule) => rule.includes('default'))).toEqual([['deny', 'default']])
  const outbound = profile.find((rule) => rule.includes('network-outbound'))
  expect(outbound.filter((filter) => filter[1] === 'ip')).toEqual([['remote', 'ip', 'localhost:4000']])
})
