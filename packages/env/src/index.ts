export { isCredentialLike, isHostCredential, OWN_SECRETS, towardRemote } from './credentials.ts'
export { expand, type Expansion, type Lookup, lookupIn } from './expand.ts'
export { type ForeignReference, foreignReferences } from './foreign-syntax.ts'
export { isBasicVariable, isNetworkSetting, isSessionVariable } from './kinds.ts'
