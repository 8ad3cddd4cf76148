import { expect, onTestFinished, test } from "vitest";
import { startApp } from "../support/app.ts";
import { startToolServer } from "../support/tool-server.ts";

test("connections that find the token expired together refresh it once, and keep the sign-in", async () => {
  const app = await startApp();
  const shop = await startToolServer();
  onTestFinished(shop.stop);
  await app.call("saveToolServer", { name: "shop", url: shop.url, auth: "oauth" });
  const { url } = await app.call("startToolServerSignIn", { name: "shop" });
  const back = new URL((await fetch(url, { redirect: "manual" })).headers.get("location"));
  await app.call("finishToolServerSignIn", Object.fromEntries(back.searchParams));
  const connect = async () => (await app.call("refreshToolServer", { name: "shop" })).problem?.code;

  for (const round of [1, 2]) {
    shop.token = `token-${round}`;
    expect(await Promise.all(Array.from({ length: 5 }, connect))).toEqual(Array(5).fill(undefined));
    expect(shop.refreshes).toBe(round);
  }

  Object.assign(shop, { token: "token-3", refreshToken: "revoked" });
  expect(await Promise.all([connect(), connect()])).toEqual(["tool-server-sign-in", "tool-server-sign-in"]);
});
