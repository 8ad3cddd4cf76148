import { eq } from "drizzle-orm";
import { mailboxes } from "#core/mailboxes/schema.ts";
import { saveEnvironmentMailbox } from "#features/mailbox-setup/environment.ts";
import { PERSON } from "./app.ts";
import { DEAD_PORT } from "./dead-port.ts";

/** Connects another mailbox to the same flow, and gives its id and an editor who is kept to it. */
export async function secondMailbox(app) {
  const env = {
    ...app.env,
    SORTROOM_ADDRESS: "sales@shop.example",
    SORTROOM_IMAP_URL: `imap://sales:secret@127.0.0.1:${DEAD_PORT}`,
  };
  const { id } = await saveEnvironmentMailbox({ ...app.store, config: { ...app.store.config, env } });
  const serveFlow = async () => {
    await app.store.db.update(mailboxes).set({ flowId: app.flowId }).where(eq(mailboxes.id, id));
    await app.store.publish("mailboxes", id);
  };
  return { id, serveFlow, editor: { ...PERSON, id: "bob", scopes: ["read", "design", "publish"], mailboxIds: [id] } };
}
