import { fault } from '@mcpmoor/protocol/internal'

const ONE_A_LINE = 'write each message as one line of JSON that ends with a line feed, and nothing else'

/** What the transports make up for. */
export const FAULTS = {
  strayOutput: (line: string) =>
    fault('error', 'stdout-junk', `this is not protocol: "${line}"`, 'write logs and banners to stderr', 'stdout'),
  framing: fault('error', 'framing', 'a message does not stand alone on one line', ONE_A_LINE, 'stdout'),
  unendedLine: fault('error', 'framing', 'no line feed ends a message', ONE_A_LINE, 'stdout'),
  framingHeader: fault('error', 'framing', 'messages have headers such as Content-Length', ONE_A_LINE, 'stdout'),
  invalidJson: fault(
    'error',
    'invalid-json',
    'a message is not valid JSON',
    'write null for NaN and Infinity, and escape control characters',
  ),
  strayData: fault(
    'error',
    'framing',
    'a body, event or frame holds something other than one message',
    'send one JSON-RPC message in each',
  ),
  contentType: fault(
    'error',
    'content-type',
    "a response's Content-Type does not say what it holds",
    'send application/json for JSON, and text/event-stream for events',
  ),
  openStream: fault('warning', 'open-stream', 'a response stays open after its answer', 'end it after the answer'),
  answerElsewhere: fault(
    'warning',
    'answer-elsewhere',
    'a request was answered on another response than its own',
    'answer in the response to the POST',
  ),
  answerInResponse: fault(
    'error',
    'answer-elsewhere',
    'a request was answered in the response to its POST',
    'with the SSE transport, answer on the event stream',
  ),
  versionHeader: fault(
    'error',
    'version-header',
    'the revision that was agreed is refused in the MCP-Protocol-Version header',
    'accept there each revision that you answer "initialize" with',
  ),
  endpointPrefix: fault(
    'error',
    'sse-endpoint',
    'the "endpoint" event lacks the path prefix under which the server is reached',
    'name the whole path',
  ),
}
