import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/** A server on loopback that lasts as long as the test. */
export async function serve(test, handle) {
  const server = createServer(handle).listen(0, "127.0.0.1");
  await once(server, "listening");
  test.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** A point in a script at which the reply stalls until the test calls `open`. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

/** An OpenAI-compatible provider that streams `replies`: a list, or a function of the request. A reply is a list of texts and gates. */
export async function scriptedProvider(test, replies) {
  const requests = [];
  const origin = await serve(test, async (request, response) => {
    if (request.method === "GET") return response.end('{"data": [{"id": "tiny", "max_model_len": 32000}]}');
    const body = await json(request);
    const reply = Array.isArray(replies) ? replies[requests.length] : replies(body, requests.length);
    requests.push({ authorization: request.headers.authorization, ...body });
    if (!reply) return response.writeHead(400).end('{"error": {"message": "The script has ended"}}');
    response.writeHead(200, { "content-type": "text/event-stream" });
    const send = (chunk) => response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    for (const part of reply) {
      if (part.opened) await part.opened;
      else send({ choices: [{ delta: { content: part } }] });
    }
    send({
      choices: [{ delta: {}, finish_reason: "stop" }],
      usage: { prompt_tokens: 100, completion_tokens: 20 },
    });
    response.end("data: [DONE]\n\n");
  });
  return { url: `${origin}/v1`, requests };
}

export const repl = (code) => `\n\`\`\`repl\n${code}\n\`\`\`\n`;

/** The first re-run on a machine compiles the sandbox's Python. */
export const SANDBOX_PATIENCE = 600_000;
