export { applyImport, type ImportChoices, type ImportItem, planImport } from '@mcpmoor/clients'
export { install, type Installed, type InstallRequest, uninstall } from '@mcpmoor/clients'
export { blockSource, clientSources, fileSource, type Source } from '@mcpmoor/clients'
