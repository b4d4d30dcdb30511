/** What would mend a failure, as data. Each program turns it into a command, a button or a call of its own. */
export type Remedy =
  /** `server` is absent where the entry has no name yet. */
  | { action: 'sign-in'; server?: string; withClientSecret?: boolean }
  | { action: 'register-client'; server: string; callbackPort: number }
  | { action: 'sign-out' | 'list-secrets'; server: string }
  | { action: 'set-secret'; server: string; variable?: string }
  | { action: 'approve' | 'enable' | 'disable' | 'enable-or-disable'; server: string }
  /** `variables` is empty if it is not known which one is needed. The paths are where the server was loaded from. */
  | { action: 'grant-variables'; server: string; variables: string[]; pluginDir?: string; agentFile?: string }
  | { action: 'list-tools' | 'accept-tools' | 'update-lock' | 'check-lock'; server: string }
  /** From any one of `scopes`. */
  | { action: 'remove'; server: string; scopes: string[] }
  /** Without `folder`, the current project. */
  | { action: 'trust'; folder?: string }
  | { action: 'import'; client?: string }
  /** `ownEntry` is a server that is to have an entry of its own there. */
  | { action: 'install'; client: string; ownEntry?: string }
  | { action: 'list-servers' | 'add-user-server' | 'reset-choices' | 'diagnose' | 'start-daemon' | 'restart-daemon' }
  // The same request again, with one more option.
  | { action: 'replace-entry' | 'store-secrets' | 'give-client-id' | 'choose-callback-port' }
  // A gateway with one more option.
  | { action: 'choose-server' | 'choose-folder' | 'add-folder' | 'serve-claude-code-servers' }

export interface Advice {
  /** What to do next, in words that suit any program. */
  hint?: string
  remedy?: Remedy
}

/** How the user of one program carries out a remedy, as an imperative such as `run: tool login notes`. */
export type DescribeRemedy = (remedy: Remedy) => string

/** The hint, and after it the remedy if there is a way to describe it. */
export function adviceText({ hint, remedy }: Advice, describe?: DescribeRemedy): string | undefined {
  return [hint, remedy && describe?.(remedy)].filter(Boolean).join('; ') || undefined
}

/** One line: what happened, and what to do. */
export function withAdvice(message: string, advice: Advice, describe?: DescribeRemedy): string {
  const text = adviceText(advice, describe)
  return text ? `${message}; ${text}` : message
}
