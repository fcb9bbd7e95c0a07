// The first screen, the editor, the picture, and long work.
import { readFileSync, readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";

import { expect } from "@playwright/test";

import { button, card, editor, field, open, settled, status, test } from "./page";

test("the site is under 2 MB compressed", () => {
  const files = readdirSync(new URL("../dist", import.meta.url), { recursive: true, withFileTypes: true });
  const sizes = files
    .filter((own) => own.isFile())
    .map((own) => gzipSync(readFileSync(`${own.parentPath}/${own.name}`)).length);
  expect(sizes.reduce((a, b) => a + b)).toBeLessThan(2e6);
});

test("the first screen has a proved law and its picture", async ({ page }) => {
  await page.goto("./");
  await expect(status(page, "Law")).toHaveText("proved");
  await expect(card(page, "Law")).toContainText("g(n) = if n % 2 == 0 then n / 2 else g(n / 2)");
  await expect(page.locator("canvas")).toBeInViewport({ ratio: 0.9 });
});

test("the editor highlights, completes, and underlines a fault with its fix", async ({ page }) => {
  await open(page, { rules: "take 1" });
  await expect(page.locator(".keyword")).toHaveText("take");
  await editor(page).fill("# é𝒙\ntake ");
  await editor(page).pressSequentially("fibo");
  await page.getByRole("option", { name: "fibonacci" }).click();
  await expect(editor(page)).toContainText("take fibonacci");
  await editor(page).fill("# é𝒙\ntake 2^k for k in 0..9");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("^");
  await expect(card(page, "The game")).toContainText(/Fix: .*\*\*/);
  await expect(card(page, "Law")).toHaveCount(0);
  // This one shows only when the table comes to it.
  await editor(page).fill("take digits(n)");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("digits(n)");
});

test("a parameter has a field, and the results follow it", async ({ page }) => {
  await open(page, { rules: "param m; take 1..m" });
  await expect(card(page, "Law")).toContainText("n % (m + 1)");
  await field(page, "m").fill("6");
  await expect(card(page, "Law")).toContainText("g(n) = n % 7");
  await expect(card(page, "Values")).toContainText("period 7 from 0 on");
  await page.getByLabel("Misère").check();
  await expect(card(page, "Law")).toContainText("in misère play");
  await expect(card(page, "Values").locator("pre")).toContainText("0 | 1 0 2 3 4 5 6");
});

test("a conjecture is called one", async ({ page }) => {
  await open(page, { rules: "require n >= 1; take d for d in divisors(n) if d < n", seconds: 120 });
  await expect(status(page, "Law")).toHaveText("conjectured");
  await expect(status(page, "Values")).toHaveText("computed");
});

test("the picture zooms, and tells a point's value and options", async ({ page }) => {
  await open(page, { rules: "(a, b) -> (a - k, b), (a, b - k) for k in 1..max(a, b)", to: "63" });
  const canvas = page.locator("canvas");
  const pixels = () => canvas.evaluate((own: HTMLCanvasElement) => own.toDataURL());
  for (const key of ["ArrowRight", "ArrowRight", "ArrowUp", "ArrowUp"]) await canvas.press(key);
  await expect(page.locator("output")).toHaveText("a = 1, b = 2: value 3");
  await expect(card(page, "Position 1,2")).toContainText("mex{0, 1, 2} = 3");
  const whole = await pixels();
  for (let times = 0; times < 4; times++) await button(page, "Zoom in").click();
  expect(await pixels()).not.toBe(whole);
  await canvas.click();
  await expect(card(page, /^Position [0-6],[0-6]$/)).toBeVisible();
  await button(page, "All").click();
  expect(await pixels()).toBe(whole);
});

test("a far table has exact positions", async ({ page }) => {
  await open(page, { rules: "take 1..n/2", from: "1e18" });
  await page.locator("canvas").press("ArrowRight");
  await expect(card(page, "Position 1000000000000000000")).toContainText("500000000000000000");
});

test("long work shows progress, can be stopped, and gives way to an edit", async ({ page }) => {
  await open(page, { rules: "take 1..n/2", seconds: 600 });
  await settled(page);
  await editor(page).fill("octal 0.6");
  // The earlier law may still be seen, but not as current.
  await expect(card(page, "Law")).toHaveAttribute("data-phase", "working");
  await expect(status(page, "Law")).toHaveCount(0);
  await expect(card(page, "Law").locator("[aria-busy=false]")).toHaveCount(0);
  await expect(card(page, "Law")).toContainText(/Working.* [\d,]+ (positions|heaps)/);
  await card(page, "Law").getByRole("button", { name: "Stop" }).click();
  await expect(card(page, "Law")).toContainText("Stopped.");
  await expect(card(page, "Law")).not.toContainText("g(n)");
  await button(page, "Run again").click();
  await expect(card(page, "Law")).toHaveAttribute("data-phase", "working");
  await editor(page).fill("take 1, 2");
  await expect(card(page, "Law")).toContainText("g(n) = n % 3");
});

test("the page goes on after running out of time or memory", async ({ page }) => {
  await open(page, { rules: "take squares", view: "ask", positions: "1e15", seconds: 2 });
  await expect(page.locator(".trouble")).toContainText("No answer");
  await open(page, {
    rules: "A[] -> A + A + [0]",
    view: "ask",
    positions: "[3]",
  });
  await expect(page.locator(".trouble")).toContainText("memory");
  await field(page, "Positions").fill("3");
  await editor(page).fill(`take ${"(".repeat(190)}1${")".repeat(190)}`);
  await expect(page.locator(".headline")).toContainText("The first player wins");
});
