import { expect, test } from "vitest";
import { safeHtml } from "#engine/mail/safe-html.ts";

const show = (html, remoteImages = false, attachments = []) => safeHtml({ html, attachments }, { remoteImages });

test("layout and colours stay", () => {
  const page = '<table width="600"><tr><td style="color:rgb(1, 2, 3);padding:4px">Cups</td></tr></table>';
  expect(show(page).html).toBe(page);
});

test.each([
  "<script>far()</script>",
  '<p onclick="far()">',
  '<a href="javascript:far()">',
  '<a href="/api/far">',
  '<img src="https://far.example/a" srcset="https://far.example/b 2x">',
  '<p style="background:url(https://far.example/a)">',
  '<p style="background:u\\72l(https://far.example/a)">',
  "<p style='background:image-set(\"https://far.example/a\" 1x)'>",
  "<style>@import 'https://far.example/a';</style>",
  '<table background="https://far.example/a">',
  '<link rel="stylesheet" href="https://far.example/a"><base href="https://far.example">',
  '<meta http-equiv="refresh" content="0;https://far.example">',
  '<svg><image href="https://far.example/a"/></svg>',
  '<video poster="https://far.example/a"></video><iframe src="https://far.example"></iframe>',
  '<form action="https://far.example"><input type="image" src="https://far.example/a"></form>',
])("nothing runs or loads from %s", (page) => {
  expect(show(page).html).not.toContain("far");
});

test("remote images are counted, and load only when asked for", () => {
  const page = '<img src="https://far.example/a"><img src="//far.example/b">';
  expect(show(page).blockedImages).toBe(2);
  expect(show(page, true)).toMatchObject({ blockedImages: 0, html: expect.stringContaining("https://far.example/b") });
});

test("an attached picture is shown in place, unless it is SVG", () => {
  const logo = { name: "logo", contentId: "logo@shop", bytes: Buffer.from("png") };
  const page = '<img src="cid:logo%40shop">';
  expect(show(page, false, [{ ...logo, type: "image/png" }]).html).toContain('src="data:image/png;base64,cG5n"');
  expect(show(page, false, [{ ...logo, type: "image/svg+xml" }]).html).not.toContain("src");
});

test("links open in a new tab that knows nothing of ours", () => {
  expect(show('<a href="https://shop.example" target="_top" rel="opener">Shop</a>').html).toBe(
    '<a target="_blank" rel="noopener noreferrer nofollow" href="https://shop.example">Shop</a>',
  );
});

test("a page nested too deeply is shown as text", () => {
  expect(show(`${"<div>".repeat(50_000)}&lt;script&gt;`).html).toBe(
    '<div style="white-space:pre-wrap">&lt;script></div>',
  );
});
