import type { Command, OptionSpec } from '../framework/command.ts'

export const STORE_OPTION: OptionSpec = {
  name: 'store',
  value: 'URL',
  summary: "Use the Valkey of a gateway's replicas, at redis://… or rediss://…",
}

export const STORE: Command = {
  name: 'store',
  summary: "Copy this user's files into a gateway's Valkey, or change its key",
  details: [
    'copy adds the sign-ins, secrets, personal keys, records of tools and cached lists that Valkey lacks. It changes no file.',
    'rotate encrypts everything with the first key in MCPMOOR_STORE_KEY, while the replicas run. Before that, restart each with MCPMOOR_STORE_KEY=NEW,OLD.',
  ],
  arguments: [{ name: 'ACTION', summary: 'What to do', choices: ['copy', 'rotate'] }],
  options: [STORE_OPTION],
  examples: ['mcpmoor store copy --store redis://valkey:6379', 'mcpmoor store rotate --store rediss://valkey:6379'],
  load: () => import('../commands/store.ts'),
}
