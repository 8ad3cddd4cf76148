// An SMTP server that accepts everything at once, so that a benchmark times the sender alone.
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";

export async function startSink() {
  const server = createServer({ noDelay: true }, (socket) => {
    let buffered = "";
    let inData = false;
    socket
      .on("error", () => {})
      .setEncoding("latin1")
      .write("220 sink\r\n");
    socket.on("data", (chunk) => {
      buffered += chunk;
      for (let end = inData ? "\r\n.\r\n" : "\r\n"; buffered.includes(end); end = inData ? "\r\n.\r\n" : "\r\n") {
        const line = buffered.slice(0, buffered.indexOf(end));
        buffered = buffered.slice(line.length + end.length);
        if (inData) sink.times.push(performance.now());
        inData = !inData && line === "DATA";
        if (line === "QUIT") socket.end("221 bye\r\n");
        else socket.write(inData ? "354 go on\r\n" : "250 ok\r\n");
      }
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  /** When each mail was accepted. */
  const sink = { port, url: `smtp://127.0.0.1:${port}`, times: [] as number[], stop: () => server.close() };
  return sink;
}
