import manifest from '../package.json' with { type: 'json' }

/** How mcpmoor names itself to servers and clients. */
export const PRODUCT = { name: 'mcpmoor', version: manifest.version }
