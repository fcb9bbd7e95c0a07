import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";

import { expect } from "@playwright/test";

import { follow, linkTo } from "../src/link";
import { BLANK, type State } from "../src/state";
import { button, card, editor, field, open, tab, test } from "./page";

/** A link of each version that has been released, with the state that it means. They must never be changed. */
const SAMPLES = JSON.parse(readFileSync(new URL("links.json", import.meta.url), "utf8")) as {
  link: string;
  state: State;
}[];

test("the links of every release mean what they did", async ({ page }) => {
  for (const { link, state } of SAMPLES) expect(await follow(link)).toMatchObject(state);
  await page.goto(`./${SAMPLES[0]?.link ?? ""}`);
  await expect(card(page, "Play")).toContainText("The machine played");
  await expect(field(page, "k")).toHaveValue("3");
});

test("no cut or changed link is taken for another", async () => {
  const state = { ...BLANK, rules: "take 1..n/2 # 先手", positions: "10 11 12" };
  const link = await linkTo(state);
  expect(await follow(link)).toEqual(state);
  for (let at = 1; at < link.length; at++) {
    for (const other of [
      link.slice(0, at),
      ...["A", "7", "%"].map((own) => link.slice(0, at) + own + link.slice(at + 1)),
    ]) {
      const found = await follow(other);
      if (typeof found !== "string") expect(found).toEqual(state);
    }
  }
  const wrong = [
    "[]",
    '{"view":"x"}',
    '{"rules":1}',
    '{"moves":[1]}',
    '{"__proto__":{}}',
    `{"rules":"${" ".repeat(2e7)}"}`,
  ];
  for (const json of wrong) expect(await follow(`#1.${deflateSync(json).toString("base64url")}`)).toContain("damaged");
  expect(await follow("#2.abc")).toContain("later version");
});

test("a reload loses nothing, and the copied link opens the same elsewhere", async ({ page, browser }) => {
  await page.goto("./");
  await editor(page).fill("take 1, 3, 4");
  await tab(page, "Ask").click();
  await field(page, "Positions").fill("1e30 5");
  await page.reload();
  await expect(field(page, "Positions")).toHaveValue("1e30 5");
  await field(page, "Positions").fill("1e30 6");
  await button(page, "Copy link").click();
  await expect(button(page, "Copied")).toBeVisible();
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await expect(page).toHaveURL(link);
  const other = await (await browser.newContext()).newPage();
  await other.goto(link);
  await expect(editor(other)).toHaveText("take 1, 3, 4");
  await expect(other.locator(".report")).toContainText("1000000000000000000000000000000");
});

test("neither a damaged link, another's link nor an example loses the draft", async ({ page }) => {
  await page.goto("./");
  await editor(page).fill("take 2, 5");
  await button(page, "nim").click();
  await expect(editor(page)).toContainText("take 1..n");
  await page.goBack();
  await expect(editor(page)).toHaveText("take 2, 5");
  await editor(page).fill("take 2, 7");
  await page.goto("about:blank");
  await page.goto("./#1.eJyrVio");
  await expect(page.getByRole("alert")).toContainText("This link is damaged");
  await expect(editor(page)).toHaveText("take 2, 7");
  await open(page, { rules: "take 1, 2", view: "play", positions: "10", machineStarts: true });
  await expect(card(page, "Play")).toContainText("The machine played");
  await tab(page, "Ask").click();
  await button(page, "nim").click();
  await expect(editor(page)).toContainText("take 1..n");
  await editor(page).press("Control+z");
  await expect(editor(page)).toContainText("take 1..n");
  await page.goto("about:blank");
  await page.goto("./");
  await expect(editor(page)).toHaveText("take 2, 7");
});

test("what a link holds stays text", async ({ page }) => {
  const text = "<img src=x onerror=alert(1)>";
  await open(page, {
    rules: `take 1 # ${text}\noutput "${text}" else "b"`,
    view: "contest",
    input: "1 1 1",
    expected: text,
  });
  await expect(page.locator("td").nth(1)).toHaveText(text);
  await expect(page.locator(".code")).toContainText(text);
  await field(page, "Sample input").fill(text);
  await expect(page.locator(".trouble")).toContainText("<img");
  await expect(page.locator("main img")).toHaveCount(0);
});
