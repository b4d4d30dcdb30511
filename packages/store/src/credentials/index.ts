export { type Credential, type CredentialStore, memoryCredentialStore } from './credential-store.ts'
export { openCredentialStore } from './file-store.ts'
export { hashKey, openShelf } from './item-folder.ts'
export { type Keychain, systemKeychain } from './keychain.ts'
