import { expect, onTestFinished, test } from "vitest";
import { authenticatorCode } from "../support/api.ts";
import { axeFindings, describeInBrowser, PHONE, screenshots, startBrowser } from "../support/browser.ts";
import { ADMINISTRATOR } from "../support/server.ts";

describeInBrowser("accounts", () => {
  const button = (page, name) => page.getByRole("button", { name, exact: true });
  const field = (page, label) => page.getByLabel(label, { exact: true });

  async function look(page, name) {
    expect(await axeFindings(page), name).toEqual([]);
    if (process.env.SCREENSHOTS) await screenshots(page, name);
  }

  test("the first administrator sets up two-factor login and a token, and invites a Czech colleague", async () => {
    const app = await startBrowser({ signIn: false });
    onTestFinished(app.stop);
    const { page } = app;
    await page.goto("/");
    await page.getByText("open the link that Sortroom printed").waitFor();
    await page.goto(app.link);
    await look(page, "welcome");
    await field(page, "Your name").fill(ADMINISTRATOR.name);
    await field(page, "E-mail address").fill(ADMINISTRATOR.email);
    await field(page, "Password").fill(ADMINISTRATOR.password);
    await page.keyboard.press("Enter");
    await page.waitForURL("**/setup");

    await page.goto("/settings/account");
    await button(page, "Switch on").click();
    await field(page, "Current password").fill(ADMINISTRATOR.password);
    await page.keyboard.press("Enter");
    const dialog = page.getByRole("dialog");
    const key = await dialog.locator("code").first().textContent();
    await look(page, "two-factor");
    await page.getByLabel("six digits").fill(authenticatorCode(key));
    await page.keyboard.press("Enter");
    await button(page, "Switch off").waitFor();

    await button(page, "New token").click();
    await field(page, "What is it for?").fill("Prometheus");
    await look(page, "token");
    await button(page, "Create token").click();
    const authorization = `Bearer ${await dialog.locator("code").textContent()}`;
    expect((await fetch(`${app.url}/metrics`, { headers: { authorization } })).status).toBe(200);
    await button(page, "Done").click();
    await button(page, "Revoke").waitFor();
    await look(page, "account");

    await page.goto("/settings/team");
    await button(page, "Invite a colleague").click();
    await field(page, "E-mail address").fill("petr@shop.example");
    await page.getByRole("radio", { name: /^Viewer/ }).check();
    await look(page, "invite");
    await button(page, "Make link").click();
    const link = await dialog.locator("code").textContent();
    await button(page, "Done").click();

    const phone = await app.newPage({ locale: "cs-CZ", viewport: PHONE });
    await phone.goto(link);
    await look(phone, "join");
    await field(phone, "Vaše jméno").fill("Petr Novák");
    await field(phone, "Heslo").fill("příliš žluťoučký kůň");
    await button(phone, "Vytvořit účet").click();
    await page.getByText("Petr Novák").waitFor();
    await phone.context().close();
    await app.call("invitePerson", { email: "jana@shop.example", role: "editor", mailboxIds: null });
    await page.getByText("jana@shop.example").waitFor();
    await look(page, "team");
    await button(page, `Actions for ${ADMINISTRATOR.name}`).click();
    await page.getByRole("menuitem", { name: "Remove" }).click();
    await button(page, "Remove").click();
    await dialog.getByText("This is the only administrator.").waitFor();

    const laptop = await app.newPage({ baseURL: app.url.replace("127.0.0.1", "localhost") });
    await laptop.goto("/settings/audit");
    await field(laptop, "E-mail address").fill(ADMINISTRATOR.email);
    await field(laptop, "Password").fill("a wrong guess");
    await laptop.keyboard.press("Enter");
    await laptop.getByText("The address or the password is wrong.").waitFor();
    await look(laptop, "sign-in");
    await field(laptop, "Password").fill(ADMINISTRATOR.password);
    await laptop.keyboard.press("Enter");
    await field(laptop, "Code").fill(authenticatorCode(key, 1).replace(/^.../, "$& "));
    await laptop.keyboard.press("Enter");
    await laptop.getByText("petr@shop.example · Viewer").click();
    await look(laptop, "audit");
    expect(app.errors).toEqual([]);
  }, 180_000);
});
