import { closeAfterTest } from '../index.js'
import { startOidcServer } from './oidc-server.js'
import { startScriptedProvider } from './scripted-provider.js'

export { browse } from './browse.js'
export { CLIENTS, METADATA_URL } from './oidc-server.js'

export const oidcServer = (options) => closeAfterTest(startOidcServer(options))
export const scriptedProvider = (options) => closeAfterTest(startScriptedProvider(options))
