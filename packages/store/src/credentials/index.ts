export { type Keychain, systemKeychain } from './keychain.ts'
export { type Item, type Label, nameFor, openShelf, type Shelf } from './shelf.ts'
