export type { Env } from './files/paths.ts'
