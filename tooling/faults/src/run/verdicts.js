import { failed, textOf } from '../clients.js'
import { HEALTHY } from './fleet.js'

const CAUSES = {
  'timed out': /timed out after/,
  'process ended': /the server process (exited|was ended)/,
  'connection broke':
    /ECONNRESET|EPIPE|UND_ERR_SOCKET|ended with no answer|ended the event stream|closed the (connection|WebSocket)/,
  'session expired': /HTTP 40[04].*[Ss]ession/,
  'still connecting': /is still connecting/,
  'entry changed': /it was stopped|cannot be used|no (tool|server) is named/,
}

/** Judges each answer, and at the end the servers' ledger. */
export class Verdicts {
  problems = []
  succeeded = new Set()
  calls = 0
  causes = {}

  judge(server, token, answer) {
    const text = textOf(answer)
    this.calls++
    if (!failed(answer)) {
      if (text === token) this.succeeded.add(token)
      else this.problems.push(`${token} to ${server} got another result: ${text}`)
      return
    }
    const cause = Object.keys(CAUSES).find((name) => CAUSES[name].test(text))
    if (HEALTHY.includes(server)) this.problems.push(`${token} to the healthy ${server} failed: ${text}`)
    else if (!cause || !text.includes(server))
      this.problems.push(`${token} to ${server} names no server or cause: ${text}`)
    else this.causes[cause] = (this.causes[cause] ?? 0) + 1
  }

  /** Gives how often each fault was carried out. */
  audit(ledger) {
    const [ran, faults] = [new Set(), {}]
    for (const [token, fault] of ledger
      .trimEnd()
      .split('\n')
      .map((line) => line.split(' '))) {
      if (ran.has(token)) this.problems.push(`${token} ran twice`)
      ran.add(token)
      if (fault !== 'none') faults[fault] = (faults[fault] ?? 0) + 1
    }
    for (const token of this.succeeded) if (!ran.has(token)) this.problems.push(`${token} succeeded and never ran`)
    return faults
  }
}
