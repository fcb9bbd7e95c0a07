import { readFileSync } from "node:fs";

import { expect } from "@playwright/test";

import { button, card, command, field, open, tab, test } from "./page";

const rules = "take 1..n/2";

test("the sample is compared line by line, and a fault in it is named", async ({ page }) => {
  await open(page, { rules, view: "contest" });
  await field(page, "Sample input").fill("3\n1 2\n1 3\n1 4\n");
  await field(page, "Expected output").fill("First \r\nFirst\nFirst\n\n");
  await expect(card(page, "Sample")).toContainText("1 of 3 lines differs, first line 2.");
  await expect(page.locator(".differs td")).toHaveText(["2 ≠", "Second", "First"]);
  await field(page, "Sample input").fill("2\n1 2\n1 x\n");
  await expect(card(page, "Sample").locator(".trouble")).toContainText("line 3");
  await expect(card(page, "Sample").locator(".headline")).toHaveCount(0);
});

test("a sample's file is read as people save it", async ({ page }) => {
  await open(page, { rules, view: "contest", expected: "First" });
  const buffer = Buffer.from("\ufeff1\r\n1 2\r\n", "utf16le");
  await card(page, "Sample")
    .locator("[type=file]")
    .first()
    .setInputFiles({ name: "a.in", mimeType: "text/plain", buffer });
  await expect(card(page, "Sample")).toContainText("The output is as expected.");
});

test("the submission is the terminal's in each language, to copy or download", async ({ page }) => {
  await open(page, { rules, view: "contest" });
  for (const [label, language, name] of [
    ["C++", "cpp", "main.cpp"],
    ["Python", "python", "main.py"],
    ["Rust", "rust", "main.rs"],
  ] as const) {
    const { text } = await command("export", rules, "--program", "--lang", language);
    await tab(page, label).click();
    await expect(page.locator("[aria-busy=false] .code")).toHaveText(text);
    await card(page, "Submission").getByRole("button", { name: /^Cop/ }).click();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(text);
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);
    expect([download.suggestedFilename(), readFileSync(await download.path(), "utf8")]).toEqual([name, text]);
  }
});
