import { once } from "node:events";
import { createServer } from "node:net";

const server = createServer((socket) => socket.resetAndDestroy())
  .listen(0, "127.0.0.1")
  .unref();
await once(server, "listening");

/** A port of this process that cuts every connection. One that is merely thought to be closed may be somebody's. */
export const DEAD_PORT = server.address().port;
