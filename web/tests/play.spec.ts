import { readFileSync } from "node:fs";

import { type Page, expect } from "@playwright/test";

import { button, card, field, open, test } from "./page";

const game = (name: string) => readFileSync(new URL(`../../crates/grundy/games/${name}.game`, import.meta.url), "utf8");
const headline = (page: Page) => card(page, "Play").locator(".headline");
const heaps = (page: Page) => page.locator(".part h3");
const yourTurn = (page: Page) => expect(page.locator("[data-turn=yours]")).toBeVisible();
const replied = async (page: Page) => {
  await expect(card(page, "Play")).toContainText("The machine played");
  await yourTurn(page);
};

test("heaps: a hint, a click, the reply, undo, and the end", async ({ page }) => {
  await open(page, { rules: "take 1..n", view: "play", positions: "1 4" });
  await yourTurn(page);
  await button(page, "Hint").click();
  await expect(card(page, "Play")).toContainText("You can win: take 3 from heap 2 (4 → 1).");
  await expect(page.locator(".stone.hinted")).toHaveCount(3);
  await button(page, "Take 2, leave 2").click();
  await replied(page);
  await expect(heaps(page)).toHaveText(["Heap 1 1", "Heap 2 1"]);
  await button(page, "Undo").click();
  await expect(heaps(page)).toHaveText(["Heap 1 1", "Heap 2 4"]);
  await yourTurn(page);
  await button(page, "Take 3, leave 1").click();
  await replied(page);
  await button(page, "Take 1, leave 0").click();
  await expect(headline(page)).toHaveText("You win.");
});

test("a split by keyboard, and typed moves on a far heap in misère play", async ({ page }) => {
  await open(page, { rules: "octal 0.77", view: "play", positions: "7 1e18", misere: true });
  await yourTurn(page);
  await button(page, "Stone 2").press("Space");
  await button(page, "Stone 4").press("Space");
  await expect(button(page, "No such move")).toBeDisabled();
  await button(page, "Stone 4").press("Space");
  await button(page, "Take 1").press("Enter");
  await replied(page);
  await expect(page.locator("details li").filter({ hasText: "You:" })).toHaveText("You: split heap 1 (7 → 1 + 5)");
  await expect(page.locator(".board")).toBeFocused();
  await button(page, "New game").click();
  await expect(heaps(page)).toHaveCount(2);
  await yourTurn(page);
  await field(page, "Or type a move").fill("take 3 from 1e18");
  await field(page, "Or type a move").press("Enter");
  await expect(page.locator(".trouble")).toContainText("no rule turns");
  await field(page, "Or type a move").fill("take 2 from 1e18");
  await field(page, "Or type a move").press("Enter");
  await replied(page);
});

test("who has no move wins in misère play, and a move can win at once", async ({ page }) => {
  await open(page, { rules: "misere; take 1", view: "play", positions: "1", machineStarts: true });
  await expect(headline(page)).toHaveText("You win.");
  await open(page, { rules: "take 1; n -> win if n == 3", view: "play", positions: "3 9" });
  await yourTurn(page);
  await button(page, "→ win").click();
  await expect(headline(page)).toHaveText("You win.");
});

test("a board: two cells make a domino", async ({ page }) => {
  await open(page, { rules: game("cram"), view: "play", parameters: Object.entries({ r: "2", c: "3" }) });
  await yourTurn(page);
  await button(page, "a1").click();
  await button(page, "a2").click();
  await replied(page);
  await expect(page.locator(".cell.gone")).toHaveCount(4);
});

test("an uploaded graph as a parameter, by its own names", async ({ page }) => {
  await open(page, { rules: game("node-kayles"), view: "play" });
  const buffer = Buffer.from("from,to\r\nZürich,Bern\r\nBern,Genève\r\n", "latin1");
  await page
    .getByRole("group", { name: "Parameters" })
    .locator("[type=file]")
    .setInputFiles({ name: "g.csv", mimeType: "text/csv", buffer });
  await yourTurn(page);
  await expect(button(page, "Zürich")).toBeVisible();
  await button(page, "Bern").press("Enter");
  await expect(headline(page)).toHaveText("You win.");
});

test("tokens on a pasted graph, whose names stay text", async ({ page }) => {
  const name = "<img/src=x>";
  await open(page, {
    isGraph: true,
    graph: JSON.stringify({ a: [name, "c"], [name]: ["c"] }),
    view: "play",
    positions: "a",
  });
  await yourTurn(page);
  await button(page, "a, 1 of the tokens").click();
  await button(page, name).click();
  await expect(headline(page)).toHaveText("The machine wins.");
  await page.getByRole("tab", { name: "Explore" }).click();
  await expect(card(page, "Values")).toContainText(name);
  await expect(page.locator("main img")).toHaveCount(0);
});

test("the board stays while the machine thinks, and when it is stopped", async ({ page }) => {
  await open(page, { rules: "take squares", view: "play", positions: "5 1e12" });
  await yourTurn(page);
  await field(page, "Or type a move").fill("5 -> 4");
  await field(page, "Or type a move").press("Enter");
  await expect(heaps(page).first()).toHaveText("Heap 1 4");
  await button(page, "Stop").click();
  await expect(button(page, "Run again")).toBeVisible();
  await expect(heaps(page)).toHaveCount(2);
});
