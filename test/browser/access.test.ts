import { afterAll, beforeAll, expect, test } from "vitest";
import { axeFindings, describeInBrowser, screenshots } from "../support/browser.ts";
import { startInbox } from "../support/inbox.ts";

const look = (page, name) => process.env.SCREENSHOTS && screenshots(page, name);

/** What a screen reader says after a field's label: its error, or else its hint. */
const noteOf = (field) =>
  expect.poll(
    () => field.evaluate((input) => document.getElementById(input.getAttribute("aria-describedby"))?.textContent),
    {
      timeout: 30_000,
    },
  );

describeInBrowser("access and forms", () => {
  let app = null;
  beforeAll(async () => {
    app = await startInbox();
  });
  afterAll(() => app?.stop());

  const idOf = async (name) => (await app.call("listAccounts")).people.find((person) => person.name === name).id;

  test("an open inbox follows a change of role, of mailboxes, and the account's removal", async () => {
    const conversation = await app.receive("Dana", "I want a refund for the blue teapot.");
    const page = await app.colleague({ name: "Petr", role: "approver" });
    const id = await idOf("Petr");
    const [mail, approve] = [page.getByText("blue teapot").first(), page.getByRole("button", { name: /^Approve/ })];
    await app.open(conversation, page);
    await approve.waitFor();

    await app.call("setAccess", { id, role: "viewer", mailboxIds: null });
    await approve.waitFor({ state: "detached" });
    await mail.waitFor();
    await app.call("setAccess", { id, role: "viewer", mailboxIds: [] });
    await mail.waitFor({ state: "detached" });
    await look(page, "no-mailbox");
    await app.call("setAccess", { id, role: "approver", mailboxIds: null });
    await approve.waitFor();

    await app.call("removeAccount", { id });
    await page.getByRole("heading", { name: "Sign in" }).waitFor();
    expect(await mail.count()).toBe(0);
    expect(app.errors).toEqual([]);
  });

  test("a new password leaves its own page signed in, and signing out ends the browser's other pages", async () => {
    const page = await app.colleague({ name: "Bara", role: "viewer" });
    await page.goto("/settings/account");
    await page.getByRole("button", { name: "Change password" }).click();
    const current = page.getByLabel("Current password");
    await current.fill("not my password");
    await page.getByLabel("New password").fill("a brand new password");
    await page.keyboard.press("Enter");
    await noteOf(current).toBe("That is not your current password. Type it again.");
    await current.fill("correct horse battery");
    await page.keyboard.press("Enter");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    expect(new URL(page.url()).pathname).toBe("/settings/account");

    await page.request.post("/api/auth/sign-out", { data: {} });
    await page.getByRole("heading", { name: "Sign in" }).waitFor();
  });

  test("on a Czech page, errors stand at their fields and the audit log speaks Czech", async () => {
    const page = await app.colleague({ name: "Olga", role: "administrator" }, { locale: "cs-CZ" });
    await page.goto("/settings/account");
    const name = page.getByLabel("Vaše jméno");
    await name.fill("   ");
    await name.press("Enter");
    await noteOf(name).toBe("Vyplňte toto pole.");
    await look(page, "blank-name");
    await name.fill("Olga Malá");
    await noteOf(name).toBeFalsy();

    await page.goto("/settings/team");
    await page.getByRole("button", { name: /^Pozvat/ }).click();
    const address = page.getByLabel("E-mailová adresa");
    // The browser refuses the first, the schema the second, and the operation the third.
    for (const [typed, error] of [
      ["", "Vyplňte toto pole."],
      ["eva@shop", "Zadejte jednu e-mailovou adresu"],
      ["olga@shop.example", "olga@shop.example už účet má."],
    ]) {
      await address.fill(typed);
      await page.getByRole("button", { name: "Vytvořit odkaz" }).click();
      await noteOf(address).toContain(error);
      expect(await address.evaluate((input) => input === document.activeElement)).toBe(true);
    }
    expect(await page.getByRole("dialog").getByRole("alert").count()).toBe(1);
    expect(await axeFindings(page)).toEqual([]);
    await look(page, "invitation-refused");

    await page.goto("/settings/http");
    const host = page.getByPlaceholder("192.168.1.20:8080");
    await host.fill("dva servery");
    await host.press("Enter");
    await noteOf(host).toContain("Zadejte server");
    await look(page, "bad-host");

    const [mailbox] = (await app.call("listMailboxes")).items;
    await app.call("updateMailbox", { id: mailbox.id, settings: { signature: "Shop", aliases: [] } });
    await page.goto("/settings/audit");
    const entry = page.locator("details").first();
    await entry.locator("summary").click();
    await entry.getByRole("definition").getByText(mailbox.address).waitFor();
    expect(await entry.locator("dt, dd").allTextContents()).toEqual([
      "Položka",
      mailbox.address,
      "Změněno",
      "Podpis; Aliasy",
    ]);
    for (const summary of (await page.locator("summary").all()).slice(1, 6)) await summary.click();
    await look(page, "audit-details");
  });

  test("a refused single sign-on says what to switch on in Microsoft Entra", async () => {
    const page = await app.newPage();
    await page.goto("/sign-in?error=address_unverified");
    expect(await page.locator("form").getByRole("alert").textContent()).toMatch(/xms_edov.*Token configuration/);
    await look(page, "entra-refused");
  });

  test("a form that is sent twice in a moment does its work once", async () => {
    const { page } = app;
    await page.goto("/settings/account");
    await page.getByRole("button", { name: "New token" }).click();
    const name = page.getByRole("dialog").getByLabel("What is it for?");
    await name.fill("Script");
    await name.evaluate(({ form }) => [form.requestSubmit(), form.requestSubmit()]);
    await page.getByText(/^sortroom_/).waitFor();
    expect((await app.call("myAccount")).tokens).toHaveLength(1);
  });
});
