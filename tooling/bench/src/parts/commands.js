import { expectReply } from '../checked-calls.js'
import { timed } from '../sampling.js'

const TEXT = 'ahoy'

const timeCall = (subject) => timed(() => expectReply(subject.call(TEXT).trim(), TEXT))

export const help = {
  needs: 'help',
  rounds: 15,
  figures: { time: { label: '--help', unit: 'ms', target: 1.3 } },
  measure: async (subject) => ({
    time: await timed(() => expectReply(/usage|started|options/i.test(subject.help()), true)),
  }),
}

export const add = {
  needs: 'add',
  rounds: 15,
  figures: { time: { label: 'add', unit: 'ms', target: 2.2 } },
  async measure(subject) {
    const time = await timed(subject.add)
    if (subject.saved) expectReply(subject.saved().added?.command, 'true')
    return { time }
  },
}

export const call = {
  needs: 'call',
  rounds: 15,
  figures: { time: { label: 'one call, start to exit', unit: 'ms', target: 1.8 } },
  measure: async (subject) => ({ time: await timeCall(subject) }),
}

export const up = {
  needs: 'call',
  rounds: 7,
  figures: { time: { label: 'one call after up', unit: 'ms' } },
  async measure(subject) {
    // The floor keeps nothing running: it is the same raw call as before.
    if (!subject.up) return { time: await timeCall(subject) }
    subject.up()
    const before = subject.pid()
    const time = await timeCall(subject)
    expectReply(subject.pid(), before)
    return { time }
  },
}
