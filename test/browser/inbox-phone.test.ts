import { beforeAll, expect, test, vi } from "vitest";
import { describeInBrowser, keepToasts, PHONE, screenshots } from "../support/browser.ts";
import { startInbox } from "../support/inbox.ts";
import { eventually } from "../support/mailbox.ts";
import { sortingInto } from "../support/model-server.ts";

const SUBJECT =
  "This week at the roastery: three new coffees, a grinder on offer, and our opening hours over the holidays";
const column = (name) =>
  `<td width="200" style="width:200px;padding:8px"><h3>${name}</h3><p>Washed, with notes of plum and cocoa.</p></td>`;
const NEWSLETTER = `<table width="600" style="width:600px;min-width:600px" align="center"><tr><td><h1>New this week</h1>
<p>${"We roast on Mondays and send the same day. ".repeat(4)}</p>
<table width="600"><tr>${["Kenya", "Guatemala", "Peru"].map(column).join("")}</tr></table></td></tr></table>`;

describeInBrowser("the inbox on a phone", () => {
  let app: Awaited<ReturnType<typeof startInbox>>;
  beforeAll(async () => {
    app = await startInbox({ viewport: PHONE });
    return app.stop;
  }, 400_000);

  test("a long subject is whole, and a newsletter fits at its own size", async () => {
    const { page } = app;
    const headers = { "Content-Type": "text/html; charset=utf-8", Precedence: "bulk" };
    const { id } = await app.receive("Roastery", NEWSLETTER, { subject: SUBJECT, headers });
    await page.goto(`/inbox?conversation=${id}`);
    const subject = page.getByRole("heading", { name: SUBJECT });
    expect(await subject.evaluate((heading) => heading.scrollHeight - heading.clientHeight)).toBe(0);
    const body = page.frameLocator("iframe").locator("body:has(h1)");
    const fit = () =>
      body.evaluate(({ style, parentElement: root }) => ({
        zoom: style.zoom,
        beyond: root.scrollWidth - root.clientWidth,
      }));
    await eventually(fit).toEqual({ zoom: "", beyond: 0 });
    await screenshots(page, "newsletter");
  });

  test("a long thread opens at its newest mail, and Cc stays beside To", async () => {
    const { page } = app;
    const { messageId } = await app.receive("Ada", "A refund, please.\n".repeat(60));
    const { id } = await app.receive("Ada", "Any news of my refund?", { inReplyTo: messageId });
    await page.goto(`/inbox?conversation=${id}`);
    const onTop = (element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    };
    await eventually(() => page.locator("article").last().evaluate(onTop)).toBe(true);

    const copies = page.getByRole("button", { name: "Cc, Bcc" });
    const line = await copies.evaluate((button) => button.closest("dd").offsetHeight);
    expect(line).toBeLessThan(2 * (await copies.boundingBox()).height);
    await copies.click();
    await page.locator("input[aria-label=Cc]:focus").waitFor();
  });

  test("Approve says so when it only brings the draft into sight", async () => {
    const { page } = app;
    const { id } = await app.receive("Bo", "A refund, please.\n".repeat(60));
    await page.goto(`/inbox?conversation=${id}`);
    await page.getByRole("button", { name: "Show all of it" }).click();
    await eventually(async () => (await page.getByLabel("Text of the draft").boundingBox()).y).toBeGreaterThan(
      PHONE.height,
    );
    await page.getByRole("button", { name: "Approve", exact: true }).click();
    await page.getByText("Not approved yet.").waitFor();
    expect((await app.call("getConversation", { id })).place).toBe("approval");
  });

  test("a toast lies under an open menu", async () => {
    const { page } = app;
    const { id } = await app.receive("Cy", "A refund, please.");
    await page.goto(`/inbox?conversation=${id}`);
    await keepToasts(page);
    await page.getByRole("button", { name: "Reject" }).click();
    await page
      .locator("[data-sonner-toast]")
      .getByText(/rejected/i)
      .waitFor();
    const layer = (selector) => page.locator(selector).evaluate((one) => Number(getComputedStyle(one).zIndex));
    const toast = await layer("[data-sonner-toaster]");
    await page.goto(`/inbox?conversation=${id}`);
    await page.getByRole("button", { name: "More actions" }).click();
    expect(toast).toBeLessThan(await layer("[role=menu]"));
  });

  test("a notice's card names its mailbox", async () => {
    const { page, call } = app;
    const [{ id, address }] = (await call("listMailboxes")).items;
    await call("saveNoticeChannel", {
      format: "email",
      target: "boss@shop.example",
      events: ["budget"],
      mailboxId: id,
    });
    await page.goto("/settings/notices");
    await page.getByRole("main").getByText(`· ${address}`).waitFor();
    await screenshots(page, "notice-card");
  });

  test("after a sample's draft is approved, a reply can be written", async () => {
    const { page, call } = app;
    app.model.script = () => sortingInto("order-status");
    await call("addSampleMailbox", { language: "en" });
    const waiting = async () =>
      (await call("listDrafts", { status: "pending" })).items.find(({ to }) => to.startsWith("hannah"));
    const draft = await vi.waitUntil(waiting, { timeout: 30_000 });
    const id = draft.conversationId;
    const firstDraft = async () => (await call("getConversation", { id })).drafts[0];
    await app.approveAtOnce({ id: draft.id, revision: draft.revision });
    await eventually(firstDraft).toMatchObject({ status: "approved", sendAt: null });
    await page.goto(`/inbox?conversation=${id}`);
    await page.getByRole("button", { name: "Write a reply" }).click();
    await page.getByRole("textbox", { name: /Text of the/ }).waitFor();
    await screenshots(page, "sample-reply");
  });
});
