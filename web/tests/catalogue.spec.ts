// The page against the terminal.
import { readFileSync, readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";

import { expect } from "@playwright/test";

import { button, card, command, open, settled, status, test, words } from "./page";

const GAMES = new URL("../../crates/grundy/games/", import.meta.url);

for (const file of readdirSync(GAMES)) {
  test(`${file} has the law and the status that the terminal gives`, async ({ page }) => {
    const path = fileURLToPath(new URL(file, GAMES));
    const { text, code } = await command("pattern", path, "--timeout", "12");
    await open(page, { rules: readFileSync(path, "utf8"), seconds: code === 0 ? 120 : 2, to: "1" });
    if (code === 2) {
      await expect(page.getByText("has no table and no law").or(card(page, "Values"))).toBeVisible();
      await expect(card(page, "Law")).toHaveCount(0);
      return;
    }
    await expect(card(page, "Law")).toHaveAttribute("data-phase", "ended", { timeout: 100_000 });
    if (code === 3) {
      await expect(card(page, "Law")).toContainText("No answer");
      await expect(status(page, "Law")).toHaveCount(0);
      return;
    }
    // How many far positions a conjecture was tried at depends on the work that fits, and machine code does more.
    const law = (report: string) => words(report).replace(/ at \d+ far /, " at some far ");
    expect(law(await card(page, "Law").locator(".report").innerText())).toBe(law(text));
    await expect(status(page, "Law")).toHaveText(/^(proved|conjectured)/m.exec(text)?.[1] ?? "");
  });
}

test("every game of the catalogue opens with a position that can be played", async ({ page }) => {
  await page.goto("./");
  for (const name of [...readdirSync(GAMES).map((file) => file.replace(".game", "")), "tokens on a graph"]) {
    const before = page.url();
    await button(page, name).click();
    await expect(page).not.toHaveURL(before);
    await expect(async () => {
      await page.getByRole("tab", { name: "Play" }).click();
      await expect(page.locator("[data-turn=yours] :is(button:enabled, g[tabindex])").first()).toBeVisible({
        timeout: 3000,
      });
    }, name).toPass();
  }
});

test("every problem of the cookbook gives its expected output", async ({ page }) => {
  await page.goto("./");
  const files = readdirSync(new URL("../../docs/recipes/", import.meta.url));
  for (const file of files.filter((own) => own.endsWith(".in"))) {
    await button(page, file.replace(".in", "")).click();
    await expect(page.getByRole("textbox", { name: "Sample input" })).toHaveValue(
      readFileSync(new URL(`../../docs/recipes/${file}`, import.meta.url), "utf8"),
    );
    await expect(card(page, "Sample")).toHaveAttribute("data-phase", "ended");
    await expect(card(page, "Sample"), file).toContainText("The output is as expected.");
  }
});

test("answers read as they do in the terminal", async ({ page }) => {
  const rules = "octal 0.77";
  const family = "[a, b] for a in 1..1e12 for b in a..1e12";
  const cases = [
    [
      { question: "solve", positions: "1e18  7:3 + wythoff 3, 4" },
      ["solve", rules, "1e18", "7:3", "+", "wythoff", "3,4", "--explain"],
    ],
    [
      { question: "solve", positions: "1e18 25", misere: true },
      ["solve", rules, "1e18", "25", "--misere", "--explain"],
    ],
    [{ question: "check", formula: "n % 4" }, ["check", rules, "n % 4", "--explain"]],
    [
      { question: "count", family, modulus: "1e9+7", sum: "a + b" },
      ["count", rules, family, "--mod=1e9+7", "--sum=a + b", "--explain"],
    ],
    [{ question: "quotient" }, ["quotient", rules]],
  ] as const;
  for (const [state, line] of cases) {
    await open(page, { rules, view: "ask", ...state });
    await settled(page);
    expect(words(await page.locator(".report").innerText())).toBe(words((await command(...line)).text));
  }
});
