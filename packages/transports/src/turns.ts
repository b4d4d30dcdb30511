export { MESSAGES_PER_TURN } from './limits.ts'
