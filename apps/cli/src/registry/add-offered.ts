import { dirname } from 'node:path'
import { checkName } from '@mcpmoor/config'
import { McpmoorError, oneLine } from '@mcpmoor/diagnostics'
import { type AddRequest, addServer, variablesOf, type WritableScope } from '@mcpmoor/loader'
import { type Draft, type Input, sourceRecipe } from '@mcpmoor/registry'
import { canAsk, type Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { pathOf } from '../framework/path-of.ts'
import { warnOfClaudeCode } from '../lock/claude-code-warning.ts'
import { forgetLock } from '../lock/forget-lock.ts'
import { commandPlan, planOptions } from '../servers/plan-options.ts'
import { reportAdded } from '../servers/save-server.ts'
import { storeSecrets } from '../sign-in/entry-secrets.ts'
import { withAdditions, withoutGiven } from './additions.ts'
import { type Given, gatherAnswers } from './answers.ts'
import { confine } from './confinement.ts'
import { bundleFolder, deleteLeftovers, whileInstalling } from './installed-bundles.ts'
import { bundleOffer, type Offer, registryOffer } from './offer.ts'
import { installEnvironment, withOwnEnvironment } from './python-environment.ts'
import { saveLocked } from './save-locked.ts'
import { withSharedPaths } from './shared-paths.ts'

/** An option or a path. Any other first word is more likely meant as a command. */
const FURTHER_ARGUMENT = /^([-/.~]|[a-z]:[\\/])/i

type Asked = Omit<AddRequest, 'entry'>

/** `add` for a server that a registry or a bundle describes. */
export async function addOffered(cli: Invocation): Promise<void> {
  const [name = '', ...words] = cli.args
  const id = cli.value('registry')
  const args = id === undefined ? words.slice(1) : words
  checkName(name)
  if (args[0] !== undefined && !FURTHER_ARGUMENT.test(args[0])) {
    const hint = 'give its inputs with --input KEY=VALUE, and further options or paths after --'
    throw usage('a server from a registry or a bundle brings its own command', hint)
  }
  const stray = (id === undefined ? ['via'] : ['transport', 'sha256']).find((option) => cli.flag(option))
  if (stray) throw usage(`--${stray} ${id === undefined ? 'needs' : 'cannot go with'} --registry`)
  const asked = { name, scope: cli.value('scope') as WritableScope | undefined, replace: cli.flag('replace') }
  // Nobody should wait, or type a secret, for a name that is taken. The policy is asked once the entry is known.
  const request = { ...asked, entry: { type: 'stdio' as const, command: name }, dryRun: true }
  await addServer(planOptions(cli), request).catch((error: unknown) => {
    if (!(error instanceof McpmoorError && error.code === 'blocked')) throw error
  })

  const offer = await (id === undefined ? bundleOffer(cli, words[0] ?? '') : registryOffer(cli, id))
  if (offer.bundle && asked.scope === 'project')
    throw usage('a bundle is installed on this machine, so its entry cannot be shared', 'use "-s local" or "-s user"')
  await install(cli, asked, offer, await prepare(cli, asked, offer, args))
}

/** Settles the entry with the user and the policy. Nothing is installed or started yet. */
async function prepare(cli: Invocation, asked: Asked, offer: Offer, args: string[]) {
  const { name } = asked
  const { bundle, source, addedFrom } = offer
  const plan = await commandPlan(cli)
  const { home = cli.cwd } = plan.folders
  const folder = bundleFolder(cli, name, bundle?.sha256 ?? '')
  const recipe = bundle ? bundle.recipe({ folder, home }) : sourceRecipe(withoutGiven(cli, source), cli.env)
  const given = await gatherAnswers(cli, recipe.inputs)
  const draft = recipe.draft(given.answers, { name, cwd: cli.cwd, home, env: variablesOf(plan) })
  const isContainer = source?.kind === 'oci'
  const extracted = await withAdditions(cli, { ...draft, name }, { ...given, args, isContainer })
  const entry = { ...extracted.entry, ...(bundle && { cwd: folder }), addedFrom }
  const planned = await addServer(planOptions(cli), { ...asked, entry, allowSecrets: true, dryRun: true })
  await agreeTo(cli, offer, draft)

  const typed = [...args.map((word) => word.replace(/^--[\w-]+=/, '')), ...Object.values(given.env)]
  const folders = typed.filter((word) => !word.startsWith('-') && FURTHER_ARGUMENT.test(word))
  const paths = [...draft.paths, ...folders.map((word) => ({ path: pathOf(cli, word), declared: false }))]
  const confinement =
    entry.type === 'stdio'
      ? await confine(cli, plan, { ...planned, entry }, { paths, isContainer })
      : { entry, lines: ['It runs elsewhere, and gets only what is sent to it.'] }
  if (planned.scope === 'project' && confinement.entry.type === 'stdio') {
    const own = paths.map(({ path }) => path)
    confinement.entry = withSharedPaths(confinement.entry, own, { project: dirname(planned.file), home })
  }
  return { plan, folder, extracted, confinement, risks: draft.risks, unset: unsetLines(recipe.inputs, given) }
}

async function install(cli: Invocation, asked: Asked, offer: Offer, prepared: Awaited<ReturnType<typeof prepare>>) {
  const { bundle, source } = offer
  const { plan, folder, extracted, confinement, risks, unset } = prepared
  const { secrets } = extracted
  const confined = confinement.entry.type === 'stdio' && confinement.entry.sandbox ? confinement.entry : undefined
  const usesUv = confined?.command === 'uv' && bundle?.has('pyproject.toml')
  const entry = usesUv ? withOwnEnvironment(confined, folder) : confinement.entry
  const sha256 = source?.kind === 'remote' ? undefined : source?.package.fileSha256
  if (sha256 && source?.kind !== 'npm')
    cli.out.warn(`its "fileSha256" is not checked: ${source?.kind} packages are no single file`)

  async function installFiles() {
    if (bundle) await cli.out.progress.during('Unpacking the bundle', bundle.unpack(folder, cli.signal))
    if (usesUv) await installEnvironment(cli, folder)
  }
  await whileInstalling(cli, asked.name, async () => {
    // What still looks like a secret in the entry is the publisher's public text.
    const request = { ...asked, entry, allowSecrets: true }
    const steps = { secrets, install: installFiles, sha256, mayFail: true }
    const { added, lock } = await saveLocked(cli, plan, request, steps).catch(async (error: unknown) => {
      await deleteLeftovers(cli, asked.name)
      throw error
    })
    if (!lock && added.previous?.type === 'stdio') await forgetLock(cli, added)
    const stored = await storeSecrets(cli, added, { ...extracted, secrets: new Map() })
    const variables = [...secrets.keys()]
    if (lock?.warning) cli.out.warn(lock.warning)
    await reportAdded(cli, added, {
      variables,
      json: { lock: lock?.json, mayTouch: confinement.lines, risks, secrets: variables },
      lines: [
        `From ${offer.title}`,
        ...(variables.length > 0 ? [`Stored as secrets: ${variables.join(', ')}`] : []),
        ...stored.lines,
        ...unset,
        ...(lock?.lines ?? []),
        ...confinement.lines,
      ],
    })
    await deleteLeftovers(cli, asked.name)
  })
  if (entry.type === 'stdio' && !confined) await warnOfClaudeCode(cli, [asked.name])
}

/** Shows each risk in full, and goes on only if the user agrees. */
async function agreeTo(cli: Invocation, { title }: Offer, { risks }: Draft): Promise<void> {
  for (const risk of risks) cli.out.warn(`this server ${risk}`)
  if (risks.length === 0 || cli.flag('accept-risks')) return
  if (canAsk(cli)) {
    const { questions } = await import('../terminal/questions.ts')
    if (await questions(cli).confirm(`Add ${title} anyway?`)) return
    throw new McpmoorError('cancelled', 'cancelled')
  }
  throw new McpmoorError('needs-approval', `nothing was added, since this server ${risks.join('; it ')}`, {
    hint: 'if you trust its publisher with that, pass --accept-risks',
  })
}

function unsetLines(inputs: Input[], { answers }: Given): string[] {
  const keys = inputs.filter((input) => !answers.has(input.key) && input.default.length === 0).map(({ key }) => key)
  return keys.length > 0 ? [oneLine(`Optional inputs that are not set: ${keys.join(', ')}`)] : []
}
