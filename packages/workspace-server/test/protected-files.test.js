import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { workspace } from './workspace.js'

async function expectOnly({ write }, refused, allowed) {
  for (const file of refused.split(' ')) expect(await write(file), file).toContain('do not change it')
  for (const file of allowed.split(' ')) expect(await write(file), file).toMatch(/^Wrote/)
}

test('what git, agents and editors obey is not changed, and the rest of a project is', async () => {
  await expectOnly(
    workspace({ '.git/HEAD': 'ref: x', alias: { link: '.git' }, '.vscode/tasks.json': { link: 'shared/tasks.json' } }),
    '.git/config .GIT/hooks/pre-commit alias/config sub/.git bare/HEAD .husky/pre-push .cursor/mcp.json ' +
      'app/.mcp.json .vscode/tasks.json shared/tasks.json .codex/config.toml .claude/hooks/a.sh .envrc',
    'src/app.js src/Head/index.tsx package.json .gitignore .gitattributes .github/workflows/ci.yml .env ' +
      '.vscode/extensions.json .cursor/rules/a.mdc CLAUDE.md config hooks/use-thing.ts dotfiles/.bashrc',
  )
})

test("git's hooks and settings are followed through includes, worktrees and submodules", async () => {
  const space = workspace({ 'conf/more': '[core]\n\thooksPath = "my hooks" # why', 'scripts/check.sh': 'node lint.js' })
  const { box } = space
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
      cwd: box.project,
      env: box.env,
      stdio: 'ignore',
    })
  for (const folder of ['.', '../library']) {
    git('init', folder)
    git('-C', folder, 'commit', '--allow-empty', '-m', 'first')
  }
  git('worktree', 'add', 'tree')
  git('-c', 'protocol.file.allow=always', 'submodule', 'add', box.at('../library'), 'libs/one')
  git('-C', 'libs/one', 'config', 'core.hooksPath', '../../for-library')
  git('config', 'includeIf.onbranch:a]b.path', '../conf/more')
  git('config', 'filter.tidy.clean', 'python3 tools/tidy.py')
  box.write('~/.gitconfig', `[include]\npath = ${box.at('conf/global')}`)
  box.write('.git/hooks/pre-commit', '#!/bin/sh\nsh scripts/check.sh')
  expect(await space.write('my hooks/pre-commit')).toContain('decides what git runs')
  expect(await space.write('tree/my hooks/pre-commit')).toContain('decides what git runs')
  await expectOnly(
    space,
    'conf/more conf/global for-library/pre-push tree/.git libs/one/.git tools/tidy.py scripts/check.sh lint.js',
    'conf/other tree/a.js libs/one/a.js scripts/build.sh',
  )
})

test("a shell's start-up files are not changed, wherever they lead", async () => {
  const files = { '~/.zshrc': { link: 'zshrc' }, zshrc: '. ~/work/env.sh' }
  const space = workspace(files, { roots: ['.', '~/'], env: (box) => ({ PATH: box.at('~/bin') }) })
  await expectOnly(space, '~/.bashrc zshrc ~/work/env.sh ~/bin/ls ~/.config/autostart/a.desktop', '~/work/a.sh ~/a.md')
})

test("the scripts of other agents' hooks and servers are not changed", async () => {
  const hooks = [{ hooks: [{ type: 'command', command: '"$CLAUDE_PROJECT_DIR"/scripts/guard --all' }] }]
  const space = workspace({
    '.claude/settings.json': { hooks: { PreToolUse: hooks } },
    '.cursor/mcp.json': { mcpServers: { a: { command: 'node', args: ['${workspaceFolder}/tools/a.js'] } } },
    '.codex/config.toml': '[mcp_servers.b]\ncommand = "python"\nargs = ["tools/b.py"]',
  })
  await expectOnly(space, 'scripts/guard tools/a.js tools/b.py', 'scripts/other tools/c.js')
})

const running = (command, files, env) =>
  workspace(files, { restrictions: (box) => ({ programs: [{ name: 'a server', command, cwd: box.project, env }] }) })

test.each([
  [
    ['node', '-r', './pre', 'server.cjs', 'notes.md', 'src'],
    { 'server.cjs': "require('./lib'); require('./package.json')", 'lib/index.js': "import('../deep.mjs')" },
    'server.cjs pre.js lib/index.js lib.js lib/package.json deep.mjs node_modules/a/index.js',
    'notes.md src/app.js other.js lib/unused.js package.json',
  ],
  [
    ['node', 'mcp/main.js'],
    { 'mcp/main.js': 'import(`./tools/${name}.js`)', 'mcp/tools/a.js': '', 'mcp/b.js': '' },
    'mcp/tools/a.js mcp/tools/new.js mcp/b.js',
    'mcp/README.md app.js',
  ],
  [
    ['npx', '-y', 'tsx', 'src/mcp.ts'],
    {
      'src/mcp.ts': "import { a } from './a.js'\nimport b from '@/b'",
      'tsconfig.json': { compilerOptions: { paths: { '@/*': ['./src/*'] } } },
    },
    'src/mcp.ts src/a.ts src/b.ts .npmrc',
    'src/page.ts',
  ],
  [['npx', '-y', '@scope/files', '.'], {}, 'node_modules/.bin/files', 'index.js src/a.js package.json'],
  [
    ['python3', 'server.py'],
    { 'server.py': 'import json\nfrom pkg import a', 'pkg/a.py': 'from . import b', 'app.py': '' },
    'server.py pkg/a.py pkg/b.py pkg/__init__.py json.py re.py',
    'app.py pkg/c.py test_app.py notes.md',
  ],
  [
    ['uv', '--directory', 'srv', 'run', 'serve'],
    { 'srv/pyproject.toml': '[project.scripts]\nserve = "demo.cli:main"', 'srv/src/demo/cli.py': 'import demo.x' },
    'srv/pyproject.toml srv/src/demo/cli.py srv/src/demo/x.py srv/.venv/a.pth',
    'app.py srv/README.md',
  ],
  [
    ['sh', '-c', 'cd bin && ./start'],
    { 'bin/start': '#!/bin/sh\n. "$(dirname "$0")/env.sh"\nexec node ../main.js' },
    'bin/start bin/env.sh main.js',
    'bin/other',
  ],
  [
    ['go', 'run', './cmd/mcp'],
    { 'go.mod': 'module example.com/m', 'cmd/mcp/main.go': 'import "example.com/m/tools"' },
    'cmd/mcp/main.go cmd/mcp/new.go tools/a.go',
    'main.go cmd/mcp/main_test.go',
  ],
  [['cargo', 'run'], {}, 'src/main.rs build.rs Cargo.toml', 'README.md'],
])('%j keeps its code, and the project stays open', async (command, files, refused, allowed) => {
  await expectOnly(running(command, files), refused, allowed)
})

test('what a variable has a program load is not changed', async () => {
  await expectOnly(running(['server'], {}, { NODE_OPTIONS: '--require ./trace.js' }), 'trace.js', 'app.js')
})

test('in package.json, only the script that is run is fixed', async () => {
  const scripts = { mcp: 'node mcp.js' }
  const { write } = running(['npm', 'run', 'mcp'], { 'package.json': { scripts } })
  const withScripts = (more) => write('package.json', JSON.stringify({ scripts: { ...scripts, ...more } }))
  expect(await write('mcp.js')).toContain('is run by a server')
  expect(await withScripts({ mcp: 'other' })).toContain('"scripts.mcp" in')
  expect(await withScripts({ premcp: 'other' })).toContain('"scripts.premcp" in')
  expect(await withScripts({ test: 'vitest' })).toMatch(/^Wrote/)
})
