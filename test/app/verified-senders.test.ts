import { expect, test } from "vitest";
import { dmarcOf } from "#engine/mail/dmarc.ts";
import { flowOf } from "../support/app.ts";
import { mailFrom } from "../support/mail.ts";
import { appOn, eventually, poseAs, serverFor } from "../support/mailbox.ts";

const flow = flowOf({
  check: {
    kind: "if",
    branches: [{ conditions: [{ field: "authenticated", test: "yes" }], next: "reply" }],
    otherwise: "ask",
  },
  reply: { kind: "reply", template: "It is you." },
  ask: { kind: "person" },
});
const PASS = "dmarc=pass header.from=example.com";

const stamped = (from, ...results) =>
  Buffer.concat([...results.map((line) => Buffer.from(`Authentication-Results: ${line}\r\n`)), mailFrom({ from })]);

test.each([
  ["gmail", [`mx.google.com; spf=pass; ${PASS}`], ["mx.google.com; spf=none", `mx.google.com; ${PASS}`]],
  ["microsoft", [`spf=pass (sender IP is 192.0.2.1); ${PASS};compauth=pass`], ["spf=none", `spf=pass; ${PASS}`]],
  ["microsoft", [`mx.microsoft.com 1; spf=pass; ${PASS}`], [`mx.google.com; ${PASS}`]],
  [
    "fastmail",
    ["mx4.messagingengine.com; arc=none", `mx4.messagingengine.com; dkim=pass; ${PASS}`],
    ["mx4.messagingengine.com; arc=none", `mx1.messagingengine.com; ${PASS}`],
  ],
  [
    "icloud",
    ["bimi.icloud.com; bimi=none", `dmarc.icloud.com; ${PASS}`],
    ["dmarc.icloud.com; dmarc=none", `dmarc.icloud.com; ${PASS}`],
  ],
])("at %s the server's own verdict authenticates a sender, and a forged one does not", async (id, real, forged) => {
  poseAs(id);
  const imap = await serverFor();
  const app = await appOn(imap, { flow });
  await imap.deliver(stamped("real@example.com", ...real));
  await imap.deliver(stamped("forged@example.com", ...forged));
  await eventually(() => app.conversations("person")).toMatchObject([{ address: "forged@example.com" }]);
  expect(await app.pendingDrafts()).toMatchObject([{ to: "real@example.com" }]);
});

test("another mailbox is offered its server's name from the mail it has, and trusts it once confirmed", async () => {
  const imap = await serverFor();
  const app = await appOn(imap, { flow });
  const suggested = () => app.call("suggestReceivingServer", { id: app.mailboxId });
  await imap.deliver(stamped("first@example.com", `mx1.host.example; ${PASS}`, `forger.example; ${PASS}`));
  await eventually(() => app.conversations("person")).toHaveLength(1);
  expect(await suggested()).toMatchObject({ examined: 1, found: null });
  for (const name of ["second", "third"]) await imap.deliver(stamped(`${name}@example.net`, "mx2.host.example; none"));
  await eventually(() => app.conversations("person")).toHaveLength(3);
  expect(await suggested()).toEqual({ examined: 3, found: { name: "host.example", mails: 3, senders: 3, passed: 1 } });

  await app.call("updateMailbox", { id: app.mailboxId, settings: { authservId: "host.example" } });
  await app.restart();
  await imap.deliver(stamped("real@example.com", `mx2.host.example; ${PASS}`));
  await eventually(app.pendingDrafts).toMatchObject([{ to: "real@example.com" }]);

  // A server that leaves mail unstamped lets a sender's own header stand on top.
  for (const name of ["fourth", "fifth"]) await imap.deliver(stamped(`${name}@example.net`));
  await eventually(suggested).toEqual({ examined: 6, found: null });
});

test.each([
  ["pass", "ota@pekařství.example", "xn--pekastv-eza28g.example"],
  ["pass", "news@mail.example.com", "example.com"],
  ["unknown", "news@badexample.com", "example.com"],
])("DMARC is %s for %s when %s was checked", (verdict, address, domain) => {
  const headers = [["authentication-results", `mx.google.com; dmarc=pass header.from=${domain}`]];
  expect(dmarcOf(headers, { name: "", address }, "mx.google.com")).toBe(verdict);
});
