import type { ResultStore } from '@mcpmoor/output-limits'
import type { CounterStore, KeyValueStore, ReplicaStore } from '@mcpmoor/store'
import type { CredentialStore } from '@mcpmoor/store/credentials'
import type { AddressOptions } from './address.ts'
import { ValkeyConnection } from './connection.ts'
import { type Copied, copyFiles, type CopySource } from './copy-files.ts'
import { counterStore } from './counters.ts'
import { credentialStore } from './credentials.ts'
import { type Database, formatCheck } from './format.ts'
import { keyValueStore } from './key-value.ts'
import { Keyring } from './keyring.ts'
import { leaseStore } from './leases.ts'
import { resultStore } from './results.ts'
import { rotateKey, type Rotation } from './rotate-key.ts'
import { sessionStore } from './sessions.ts'

const LISTS = { keepMs: 30 * 24 * 60 * 60_000 }
const EMPTIED = 'has lost its data, with all sign-ins and personal keys; restore a backup, or have users connect again'

export interface ValkeyOptions extends AddressOptions {
  /** 32 bytes in base64. While one replaces another, both, as `NEW,OLD`. */
  key: string | undefined
  /** For all saved results together; 256 MB by default. */
  maxResultBytes?: number
  /** Hears of settings of Valkey that can lose data, of each outage and its end, and of a loss of all data. */
  warn?: (message: string) => void
}

export interface ValkeyStore extends ReplicaStore {
  /** For the `stores` option of a host or a gateway. */
  stores: {
    credentials: CredentialStore
    lists: KeyValueStore
    tools: KeyValueStore
    results: ResultStore
    counters: CounterStore
  }
  /** Whether everything is encrypted with the first key, so that no other is needed. */
  usesOnlyFirstKey(): Promise<boolean>
  /** Encrypts everything with the first key, while the replicas run. */
  rotateKey(): Promise<Rotation>
  /** Copies in what the file stores hold and this store lacks. */
  copyFiles(source: CopySource): Promise<Copied>
  close(): Promise<void>
}

async function settingsWarnings({ connection }: Database): Promise<string[]> {
  const info = await connection.run((client) => client.info()).catch(() => '')
  return [
    /^aof_enabled:0/m.test(info) && 'keeps no append-only file, so a crash can lose sign-ins; set "appendonly yes"',
    /^maxmemory_policy:(?!noeviction)/m.test(info) &&
      'may evict sign-ins and leases when it is full; set "maxmemory-policy noeviction"',
  ].flatMap((problem) => (problem ? `Valkey at ${connection.name} ${problem}` : []))
}

/** Connects, and checks that the store is of our format and that we have its key. */
export async function openValkeyStore(options: ValkeyOptions): Promise<ValkeyStore> {
  const { warn = () => {} } = options
  const connection = new ValkeyConnection(options)
  const database = { connection, keyring: new Keyring(options.key) }
  const checkFormat = formatCheck(database)
  try {
    await connection.open()
    await checkFormat()
  } catch (error) {
    await connection.close()
    throw error
  }
  for (const warning of await settingsWarnings(database)) warn(warning)
  connection.on('down', ({ message }) => warn(message))
  connection.on('up', () => warn(`the store (Valkey at ${connection.name}) is back`))

  const credentials = credentialStore(database)
  const spell = (name: string) => name
  return {
    stores: {
      credentials,
      lists: keyValueStore(database, 'lists', LISTS),
      tools: keyValueStore(database, 'tools'),
      results: resultStore(database, options.maxResultBytes),
      counters: counterStore(database),
    },
    sessions: sessionStore(database),
    leases: leaseStore(database, () => warn(`the store (Valkey at ${connection.name}) ${EMPTIED}`)),
    localAddress: connection.localAddress,
    get connected() {
      return connection.up
    },
    onReconnect(listener) {
      connection.on('up', listener)
      return () => void connection.off('up', listener)
    },
    usesOnlyFirstKey: async () => (await checkFormat()).every((id) => id === database.keyring.ids[0]),
    rotateKey: () => rotateKey(database),
    copyFiles: (source) =>
      copyFiles(source, {
        credentials,
        lists: keyValueStore(database, 'lists', { ...LISTS, spell }),
        tools: keyValueStore(database, 'tools', { spell }),
      }),
    close: () => connection.close(),
  }
}
