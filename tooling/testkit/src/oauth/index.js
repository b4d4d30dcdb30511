import { closeAfterTest } from '../index.js'
import { startOidcServer } from './oidc-server.js'
import { startScriptedProvider } from './scripted-provider.js'
import { startTeamProvider } from './team-provider.js'

export { browse } from './browse.js'
export { formBrowser } from './form-browser.js'
export { CLIENTS, METADATA_URL } from './oidc-server.js'

export const oidcServer = (options) => closeAfterTest(startOidcServer(options))
export const teamProvider = (options) => closeAfterTest(startTeamProvider(options))
export const scriptedProvider = (options) => closeAfterTest(startScriptedProvider(options))
