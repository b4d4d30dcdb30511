import { text } from 'node:stream/consumers'

const FORM = `<!doctype html><title>Sign in</title><form method="post">
<label>Account <input name="account"></label>
<button name="answer" value="allow">Allow</button> <button name="answer" value="deny">Deny</button></form>`

/** One page for login and consent. The pages that `oidc-provider` ships load a font from the internet. */
export async function consentPage(provider, req, res, denial) {
  const { params } = await provider.interactionDetails(req, res)
  if (req.method === 'GET') return res.writeHead(200, { 'content-type': 'text/html' }).end(FORM)
  const form = new URLSearchParams(await text(req))
  if (form.get('answer') !== 'allow') {
    return provider.interactionFinished(req, res, { error: 'access_denied', error_description: denial })
  }
  const accountId = form.get('account')
  const grant = new provider.Grant({ accountId, clientId: params.client_id })
  grant.addOIDCScope(params.scope ?? '')
  if (params.resource) grant.addResourceScope(params.resource, params.scope ?? '')
  return provider.interactionFinished(req, res, { login: { accountId }, consent: { grantId: await grant.save() } })
}
