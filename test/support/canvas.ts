/** The flow editor on a page, in the words of someone using it. */
export function editorOn(page) {
  const button = (name) => page.getByRole("button", { name, exact: true });
  const card = (name) => page.locator(`[data-step="${name}"]`);
  const plus = (place) => button(`Add a step ${place}`);
  const panel = page.getByRole("main").getByRole("complementary");
  return {
    button,
    card,
    plus,
    panel,
    field: (label) => panel.getByLabel(label, { exact: true }),
    saved: () => page.getByText("Saved", { exact: true }).waitFor(),
    async add(place, kind) {
      await plus(place).click();
      await page
        .getByRole("option", { name: new RegExp(`^${kind}`) })
        .first()
        .click();
      await panel.getByLabel("Name of the step").waitFor();
    },
    async drag(from, to) {
      await from.hover();
      await page.mouse.down();
      const { x, y, width, height } = await to.boundingBox();
      await page.mouse.move(x + width / 2, y + height / 2, { steps: 5 });
      await page.mouse.up();
    },
  };
}
