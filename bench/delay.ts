// Puts a server on loopback far away, and counts what is asked of it.
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

/** A tagged IMAP command, or the end of an IDLE: each waits for the server's answer. */
const COMMAND = /^(?:[0-9A-F]+ (?:UID )?[A-Z]{2,}\b|DONE\r)/gm;
const LISTED = /RFC822\.SIZE \d/g;

/** Delays every packet by `oneWay` milliseconds, in each direction. */
export async function startDelay(serverPort: number, oneWay: number) {
  const later = (act: () => void) => (oneWay > 0 ? void setTimeout(act, oneWay) : act());
  function pass(from: Socket, to: Socket, pattern: RegExp, counter: "roundTrips" | "listed") {
    from.on("data", (chunk) => {
      line[counter] += chunk.toString("latin1").match(pattern)?.length ?? 0;
      later(() => to.write(chunk));
    });
    from.on("error", () => {}).on("close", () => later(() => to.end()));
  }
  const proxy = createServer({ noDelay: true }, (near) => {
    const far = connect({ port: serverPort, host: "127.0.0.1", noDelay: true });
    pass(near, far, COMMAND, "roundTrips");
    pass(far, near, LISTED, "listed");
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  /** `listed` counts the mails whose size the server has told. */
  const line = { port: (proxy.address() as AddressInfo).port, roundTrips: 0, listed: 0, stop: () => proxy.close() };
  return line;
}
