import { closeAfterTest } from '@mcpmoor/testkit'
import { formBrowser, teamProvider } from '@mcpmoor/testkit/oauth'
import { sdkClient } from '@mcpmoor/testkit/sdk-clients'
import { overHttp } from './serving.js'

export const linkIn = (text) => /https?:\/\/\S+\/account\?[^\s;"]+/.exec(text)?.[0]
export const keyIn = ({ text }) => /mcpmoor_\S+/.exec(text)?.[0]

/**
 * A gateway with an account page, behind a real provider. `agent(user, kind, answers)` gives a client of that user, and
 * `submit(user, form)` sends a form of their page.
 */
export async function teamGateway(servers, { provider: given, login, ...options } = {}) {
  const provider = given?.issuer ? given : await teamProvider(given)
  const warnings = []
  const served = await overHttp(typeof servers === 'function' ? await servers(provider) : servers, {
    jwt: { issuer: provider.issuer, scopes: [provider.scope] },
    login: { ...provider.login, ...login },
    warn: (message) => warnings.push(message),
    ...options,
  })
  const { url, accountUrl } = served.gateway
  provider.addGateway(accountUrl)
  const browsers = {}
  const browser = (user) => (browsers[user] ??= formBrowser(user))
  const withToken = (token, kind = 'v1', answers) => closeAfterTest(sdkClient(kind, { url, token }, answers))
  return {
    ...served,
    provider,
    warnings,
    accountUrl,
    browser,
    withToken,
    submit: (user, form, more) => browser(user).submit(accountUrl, form, more),
    agent: async (user, kind, answers) =>
      withToken(await provider.tokenFor(user, options.publicUrl ?? url), kind, answers),
  }
}
