import { expect, onTestFinished, test } from "vitest";
import { flowOf } from "../support/app.ts";
import { axeFindings, describeInBrowser, screenshots, startBrowser } from "../support/browser.ts";
import { calling, passingTheProbe, replyingWith, startModelServer } from "../support/model-server.ts";
import { startToolServer } from "../support/tool-server.ts";

describeInBrowser("model and tool settings", () => {
  test("an administrator chooses a model, sets budgets, signs in to a tool server and frees a tool", async () => {
    const [model, shop] = [
      await startModelServer((request) => (request.key === "secret-key" ? passingTheProbe(request) : { status: 401 })),
      await startToolServer(),
    ];
    const app = await startBrowser();
    onTestFinished(() => Promise.all([app.stop(), model.stop(), shop.stop()]));
    const { page } = app;
    const press = (name) => page.getByRole("button", { name, exact: true }).click();

    await page.goto("/settings/model");
    await page.getByLabel("Azure OpenAI").check();
    await page.getByLabel("Deployment name").fill("ours");
    await page.keyboard.press("Enter");
    await page.getByText("Azure needs the address of your resource").waitFor();
    await screenshots(page, "settings-model-azure");
    await page.getByLabel("Another server").check();
    await page.getByLabel("Server address").fill(model.url);
    await page.getByLabel("Model name").fill("small");
    await page.keyboard.press("Enter");
    await page.getByText("is missing or was refused").waitFor();
    expect((await app.call("getModel")).name).toBeNull();
    await page.getByLabel("API key", { exact: true }).fill("secret-key");
    await page.keyboard.press("Enter");
    await page.getByText("openai:small answered").waitFor();
    await page.getByLabel("Daily budget").fill("2,50");
    await page.getByLabel("Monthly budget").fill("40");
    await press("Save budgets");
    await page.getByText("of $2.50").or(page.getByText("of US$2.50")).waitFor();
    expect(await page.getByRole("cell", { name: "Unknown" }).count()).toBe(1);
    expect(await page.content()).not.toContain("secret-key");
    expect(await axeFindings(page)).toEqual([]);
    await screenshots(page, "settings-model");

    await page.goto("/settings/tools");
    await page.getByText("No tool servers yet").waitFor();
    await press("Add a server");
    await page.getByLabel("Name").fill("Shop");
    await page.getByLabel("Address").fill(shop.url);
    await page.getByLabel("Access").selectOption("oauth");
    await press("Connect");
    await press("Sign in");
    await press("Rules for list_orders");
    await page.getByLabel("It only reads").check();
    await page.getByLabel("Whose data it returns").selectOption("pin:email");
    expect(await axeFindings(page)).toEqual([]);
    await screenshots(page, "settings-tool-rules");
    await press("Save");
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await page.getByText("Reads the sender's data").waitFor();
    expect(await page.getByText("Needs approval", { exact: true }).count()).toBe(2);
    expect(await axeFindings(page)).toEqual([]);
    await screenshots(page, "settings-tools");
    expect(app.errors).toEqual([]);

    // The built app runs an agent with that model, that tool and the sandbox.
    model.script = [
      calling("run_script", { code: "return (await tools.shop__list_orders())[0].status" }),
      replyingWith("It is on its way."),
    ];
    const definition = flowOf({ agent: { kind: "agent", instructions: "Answer.", servers: ["shop"] } });
    const { id } = await app.call("createFlow", { name: "Agent" });
    const trial = await app.call("tryFlow", {
      id,
      definition,
      mail: { from: "dana@example.com", subject: "Hi", text: "Where is it?" },
    });
    expect(trial.outcome).toBe("draft");
    expect(model.requests.at(-2).results).toEqual([expect.stringContaining("shipped")]);
  });
});
