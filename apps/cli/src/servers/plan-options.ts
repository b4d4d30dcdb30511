import { loadPlan, type Plan, type PlanOptions } from '@mcpmoor/loader/internal'
import type { Invocation } from '../framework/context.ts'
import { pathOf } from '../framework/path-of.ts'

/** The global options, as `loadPlan` and the edits take them. */
export function planOptions(cli: Invocation): PlanOptions {
  return {
    cwd: pathOf(cli, cli.value('project') ?? '.'),
    env: cli.env,
    mcpConfig: cli.values('mcp-config'),
    strictMcpConfig: cli.flag('strict-mcp-config'),
    settings: cli.value('settings'),
    settingSources: cli.value('setting-sources')?.split(','),
    addDirs: cli.values('add-dir'),
    pluginDirs: cli.values('plugin-dir'),
    agent: cli.value('agent'),
    agents: cli.value('agents'),
  }
}

/** The configuration as it is now, under the global options. */
export const commandPlan = (cli: Invocation): Promise<Plan> => loadPlan(planOptions(cli))
