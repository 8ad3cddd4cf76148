import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A web server on loopback, stopped when the test ends. `answer` gives `{status, headers, body, json}`, or nothing to hang. */
export async function startWebServer(answer, whenFinished = onTestFinished) {
  const requests = [];
  const http = createServer(async (incoming, response) => {
    const request = {
      method: incoming.method,
      url: incoming.url,
      headers: incoming.headers,
      body: await text(incoming),
    };
    requests.push(request);
    const given = await answer(request, requests.length);
    if (given) response.writeHead(given.status ?? 200, given.headers).end(given.body ?? JSON.stringify(given.json));
  }).listen(0, "127.0.0.1");
  await once(http, "listening");
  whenFinished(() => {
    http.closeAllConnections();
    http.close();
  });
  const { port } = http.address();
  return { port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}`, requests };
}
