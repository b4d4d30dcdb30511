/** An `oidc-provider` adapter over `rows`, so that providers in one process share nothing and a test can look in. */
export const adapterOver = (rows) => (model) => ({
  upsert: async (id, payload) => void rows.set(`${model}:${id}`, payload),
  find: async (id) => rows.get(`${model}:${id}`),
  findByUid: async (uid) => [...rows.values()].find((row) => row.kind === model && row.uid === uid),
  consume: async (id) => void (rows.get(`${model}:${id}`).consumed = Math.floor(Date.now() / 1000)),
  destroy: async (id) => void rows.delete(`${model}:${id}`),
  async revokeByGrantId(grantId) {
    for (const [key, row] of rows) if (row.kind === model && row.grantId === grantId) rows.delete(key)
  },
})
