export { readDaemonRecord, recordPath, removeRecord } from './record.ts'
