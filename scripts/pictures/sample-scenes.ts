// Each scene does what its page of the guide tells the reader to do.

/** Whose mail is shown, and what is typed. */
const CAST = {
  en: {
    answered: "Daniel Reyes",
    partly: "Hannah Whitlock",
    handedOver: "Greg Pullman",
    flow: "Order status",
    category: "order status",
    keywords: "where is my order, not arrived, tracking",
    reply: "Hello,\n\nYour order is ",
    status: "Status in English",
    tried: "Parcel to Munich",
  },
  cs: {
    answered: "Simona Králová",
    partly: "Jana Pokorná",
    handedOver: "Václav Kratochvíl",
    flow: "Stav objednávky",
    category: "stav objednávky",
    keywords: "stav objednávky, nedorazil*",
    reply: "Dobrý den,\n\nobjednávka je ",
    status: "Status in Czech",
    tried: "objednavka 20395",
  },
};

export async function setUp({ page, button, take }) {
  await page.goto("/setup");
  await page.getByRole("textbox").blur();
  await take("connect", [page.locator("main > ol"), page.locator("main > section").last()], 20);
  await button("Try with sample mail").click();
  await page.waitForURL(/inbox/);
}

export async function inbox({ page, locale, label, resize, save, take }) {
  const pane = page.getByRole("region", { name: label("Conversation") });
  const part = (english) => pane.getByRole("region", { name: label(english) });
  async function open(name, place = "approval") {
    await page.goto(`/inbox?place=${place}`);
    await page.getByRole("link", { name }).click();
    await pane.getByRole("article").getByText(name).first().waitFor();
    await pane.getByRole("link", { name: label("Timeline") }).waitFor();
  }

  await resize(1360, 830);
  await open(CAST[locale].answered);
  await part("Draft reply").waitFor();
  await take("draft", [pane], 0);
  if (locale === "en") {
    await resize(1600, 860);
    await open("Priya Raman");
    await save("decision.png", [pane], 0);
  }

  await resize(1360, 900);
  await open(CAST[locale].partly);
  await take("open-request", [pane.getByRole("article"), part("What they ask")], 8);

  await resize(1360, 655);
  await open(CAST[locale].handedOver, "person");
  await take("why", [pane], 0);
}

export async function decisions({ page, resize, take }) {
  await resize(1240, 900);
  await page.goto("/decisions");
  const rows = page
    .getByRole("main")
    .getByRole("listitem")
    .filter({ has: page.getByRole("group") });
  await take("decisions", [page.getByRole("heading", { level: 2 }), rows.nth(2)], 0);
}

export async function history({ page, label, button, resize, take }) {
  await resize(800, 1000);
  await page.goto("/history");
  await button("Import").click();
  const review = page.locator("main a[href^='/topics']");
  await review.waitFor({ timeout: 120_000 });
  const steps = page.locator("main ol > li");
  await take("history", [steps.first(), steps.nth(2)]);

  await review.click();
  await page.waitForURL(/topics/);
  await take("topic", [page.getByRole("main").getByRole("region").first()]);
  await button("Accept all {count, number}").click();
  await page.getByRole("link", { name: label("Audition it first") }).click();
  await button("Run the audition").click();
  await button("Run again").waitFor({ timeout: 120_000 });
  const pairs = page.locator("section", { has: page.getByRole("heading", { name: label("Side by side") }) });
  await pairs.getByLabel(label("Result")).selectOption("same");
  await pairs.getByRole("listitem").first().getByText(label("Same answer")).waitFor();
  await resize(800, 2400);
  await take("audition", [pairs.getByRole("heading"), pairs.getByRole("listitem").first()], 14);
}

export async function buildFlow({ page, locale, label, button, resize, take }) {
  const words = CAST[locale];
  const panel = page.getByRole("main").getByRole("complementary");
  const field = (english) => panel.getByLabel(label(english));
  async function add(plus, kind) {
    await plus.click();
    await page
      .getByRole("option")
      .filter({ has: page.getByText(label(kind)) })
      .first()
      .click();
    await field("Name of the step").waitFor();
  }
  const plusUnder = (exit) => button("Add a step after {step}: {exit}").and(page.getByLabel(exit));

  await resize(1000, 800);
  await page.goto("/flows");
  await button("New flow").click();
  await page.getByRole("dialog").getByRole("textbox").fill(words.flow);
  await page.getByRole("radio", { name: label("An empty canvas") }).check();
  await button("Create").click();

  await add(button("Add a step at the start"), "Sort");
  await field("{item} name").fill(words.category);
  await field("Keywords").fill(words.keywords);
  await page.keyboard.press("Enter");
  await add(plusUnder(`: ${words.category}`), "Look up the order");
  await add(plusUnder(new RegExp(label("Found").source.replace("^", ": "))), "Reply from a template");
  await field("Reply").fill(words.reply);
  await button("Insert a value into {field}").click();
  await page.getByRole("menuitem", { name: new RegExp(label(words.status).source.slice(1)) }).click();
  await page.keyboard.type(".");
  const preview = panel.getByRole("region", { name: label("Preview") });
  await preview.getByText(/(shipped|odeslána)\./).waitFor();
  await take("template", [panel.getByText(label("Reply")), preview], 7);

  await button("Try it").click();
  await panel.getByRole("button", { name: words.tried }).last().click();
  await page.locator("[data-light=lit]").nth(2).waitFor();
  await take("flow", [page.getByRole("main")], 0);
}
