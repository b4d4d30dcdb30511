export { shellWord } from '@mcpmoor/diagnostics'
