// Every view at both widths, in light and dark, and by keyboard.
import { expect } from "@playwright/test";
import axe from "axe-core";

import type { State } from "../src/state";
import { card, open, settled, test } from "./page";

const kayles = { rules: "octal 0.77", positions: "5 9" };
const VIEWS: Record<string, Partial<State>> = {
  explore: { ...kayles, point: "27" },
  heat: { rules: "(a, b) -> (a - k, b), (a, b - k) for k in 1..max(a, b)", to: "9" },
  warning: { rules: "param m; take k for k in 1..m if k < n/2", view: "ask", positions: "x" },
  solve: { ...kayles, view: "ask", positions: "1e40 9" },
  check: { ...kayles, view: "ask", question: "check", formula: "n % 4" },
  count: { ...kayles, view: "ask", question: "count", family: "n for n in 1..1e18", sum: "n" },
  quotient: { ...kayles, view: "ask", question: "quotient" },
  contest: { ...kayles, view: "contest", input: "2 1 5 2 5 5", expected: "First\nFirst" },
  heaps: { ...kayles, view: "play", moves: ["5 -> 1 3", "9 -> 8"] },
  board: {
    rules: "param G = grid(3, 4); start 0..11; S{} -> S except {u, v} for u in S for v in G[u] if v in S",
    view: "play",
  },
  tokens: { isGraph: true, graph: "start -> b\nb -> c\nstart -> c\nc -> d", positions: "start b", view: "play" },
};

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 360],
] as const) {
  for (const [name, state] of Object.entries(VIEWS)) {
    test(`${name} fits ${width} pixels and passes axe`, async ({ page }, info) => {
      await page.setViewportSize({ width, height: 800 });
      await page.emulateMedia({ colorScheme });
      await open(page, state);
      await settled(page);
      await settled(page);
      await page.screenshot({ path: `${info.project.outputDir}/${name}-${width}.png`, fullPage: true });
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
      await page.evaluate(axe.source);
      const faults = await page.evaluate(
        async () => (await (window as unknown as { axe: typeof axe }).axe.run()).violations,
      );
      expect(
        faults.map(({ id, nodes }) => `${id}: ${nodes.map((own) => `${own.html} ${own.failureSummary ?? ""}`).join()}`),
      ).toEqual([]);
    });
  }
}

test("the keyboard alone goes from the rule to a move", async ({ page }) => {
  await open(page, { rules: "take 1", positions: "4" });
  await settled(page);
  const tabTo = async (name: string) => {
    const target = page
      .getByRole("tab", { name })
      .or(page.getByLabel(name, { exact: true }).and(page.locator(".cm-content, button")));
    for (
      let presses = 0;
      !(await target.evaluateAll((all) => all.some((own) => own === document.activeElement)));
      presses++
    ) {
      expect(presses, name).toBeLessThan(20);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo("Rules");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.press("End");
  await page.keyboard.type(", 4");
  await tabTo("Explore");
  await page.keyboard.press("End");
  await expect(page.locator("[data-turn=yours]")).toBeVisible();
  await tabTo("Take 4, leave 0");
  await page.keyboard.press("Enter");
  await expect(card(page, "Play")).toContainText("You win.");
});
