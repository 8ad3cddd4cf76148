import { expect, onTestFinished, test } from "vitest";
import { axeFindings, describeInBrowser, screenshots, startBrowser } from "../support/browser.ts";
import { orderOf, startShop } from "../support/shop-servers.ts";

describeInBrowser("shops", () => {
  test("a shop is connected with its address and key, and a wrong key is seen at once", async () => {
    const shop = await startShop("woocommerce", [orderOf("1001", "dana@example.com")]);
    const { page, errors, stop } = await startBrowser({ env: { SORTROOM_ALLOWED_HOSTS: shop.host } });
    onTestFinished(stop);
    const press = (name) => page.getByRole("button", { name, exact: true }).click();
    async function enterKey(secret) {
      await page.getByLabel("Consumer key").fill(shop.connection.keyId);
      await page.getByLabel("Consumer secret").fill(secret);
    }

    await page.goto("/settings/shops");
    await screenshots(page, "shops-empty");
    await press("Connect a shop");
    await screenshots(page, "shops-dialog");
    await page.getByLabel("Kind of shop").selectOption("WooCommerce");
    await page.getByLabel("Shop’s address").fill(`${shop.url}/wp-admin/`);
    await enterKey("wrong");
    await press("Connect");
    await page.getByText("does not accept its key").waitFor();

    await press("Edit WooCommerce");
    await enterKey(shop.connection.key);
    await press("Save");
    await page.getByText("2 × Mug, 1 × Teapot").waitFor();
    await page.getByRole("dialog").waitFor({ state: "hidden" });
    expect(await axeFindings(page)).toEqual([]);
    await screenshots(page, "shops-connected");

    await press("Disconnect WooCommerce");
    await press("Disconnect");
    await page.getByText("No shop is connected").waitFor();
    expect(errors).toEqual([]);
  });
});
