export type { Entry, OAuthSettings, RemoteEntry, StdioEntry } from './entry.ts'
