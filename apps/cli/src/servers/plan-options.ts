import type { PlanOptions } from '@mcpmoor/host/plan'
import { isAbsolute, resolve } from 'node:path'
import type { Invocation } from '../frame/context.ts'

/** The global options, as `loadPlan` and the edits take them. */
export function planOptions(cli: Invocation): PlanOptions {
  const project = cli.value('project') ?? ''
  return {
    cwd: isAbsolute(project) ? project : resolve(cli.cwd, project),
    env: cli.env,
    mcpConfig: cli.values('mcp-config'),
    strictMcpConfig: cli.flag('strict-mcp-config'),
    settings: cli.value('settings'),
    settingSources: cli
      .value('setting-sources')
      ?.split(',')
      .map((source) => source.trim())
      .filter(Boolean),
    addDirs: cli.values('add-dir'),
    pluginDirs: cli.values('plugin-dir'),
    agent: cli.value('agent'),
  }
}
