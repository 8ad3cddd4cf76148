import { expect, onTestFinished, test } from "vitest";
import { axeFindings, describeInBrowser, screenshots, startBrowser } from "../support/browser.ts";
import { startHub } from "../support/encoder.ts";

describeInBrowser("the encoder", () => {
  test("set-up offers it and shows its download, a cut one is repeated, and Settings switches it off", async () => {
    const hub = await startHub();
    const cut = Promise.withResolvers();
    hub.sendWeights = (response, bytes) => {
      response.writeHead(200, { "content-length": bytes.length }).write(bytes.subarray(0, bytes.length / 2));
      void cut.promise.then(() => response.destroy());
    };
    const { page, call, errors, stop } = await startBrowser({ env: { SORTROOM_ENCODER: "", HF_ENDPOINT: hub.url } });
    onTestFinished(stop);
    const press = (name) => page.getByRole("button", { name }).click();
    async function look(name) {
      expect(await axeFindings(page)).toEqual([]);
      await screenshots(page, `encoder-${name}`);
    }

    await call("addSampleMailbox", { language: "en" });
    const [{ id }] = (await call("listMailboxes")).items;
    await page.goto(`/setup?mailbox=${id}`);
    expect(await page.getByRole("checkbox", { name: "Understand meaning" }).isChecked()).toBe(true);
    await page.getByText("a download of 480 MB").scrollIntoViewIfNeeded();
    await look("offer");
    expect(hub.requests).toEqual([]);

    const box = page.getByRole("checkbox", { name: "Understand meaning" });
    await box.uncheck();
    await page.getByRole("button", { name: "Continue without a model" }).waitFor();
    await box.check();
    await press("Download the encoder and continue");
    await page.waitForFunction(() => document.querySelector("progress")?.value > 0.3);
    await look("downloading");
    cut.resolve();
    await page.getByText("was cut off").waitFor();
    await page.goto("/settings/model");
    await page.getByText("was cut off").waitFor();
    await look("failed");

    hub.sendWeights = undefined;
    await press("Try again");
    await page.getByText("The encoder is ready.").waitFor();
    await look("ready");
    await page.getByRole("switch", { name: "Understand meaning" }).click();
    await page.getByText("The encoder is ready.").waitFor({ state: "detached" });
    expect((await call("getEncoder")).status).toBe("off");
    expect(errors).toEqual([]);
  });
});
