// What the tests share. Every test also fails on an error in the page, or a request that leaves the site.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";

import { type Page, test as base, expect } from "@playwright/test";

import { linkTo } from "../src/link";
import { BLANK, type State } from "../src/state";

export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("console", (said) => said.type() === "error" && faults.push(said.text()));
    page.on(
      "request",
      (own) => own.url().startsWith(String(baseURL)) || own.url().startsWith("blob:") || faults.push(own.url()),
    );
    await use(page);
    expect(faults).toEqual([]);
  },
});

export async function open(page: Page, state: Partial<State>) {
  await page.goto("about:blank");
  await page.goto(`./${await linkTo({ ...BLANK, ...state })}`);
}

export const card = (page: Page, name: string | RegExp) => page.getByRole("region", { name, exact: true });
export const status = (page: Page, name: string) => card(page, name).locator("> .heading [data-status]");
export const editor = (page: Page) => page.getByRole("textbox", { name: /^(Rules|Graph)$/ });
export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
export const tab = (page: Page, name: string) => page.getByRole("tab", { name, exact: true });

/** Waits until every question of the view has its answer. */
export async function settled(page: Page) {
  await expect(page.locator("[data-phase=ended]").first()).toBeVisible({ timeout: 90_000 });
  await expect(page.locator("[data-phase=working]")).toHaveCount(0, { timeout: 90_000 });
}

const BINARY = process.env.GRUNDY ?? fileURLToPath(new URL("../../target/debug/grundy", import.meta.url));

/** What the command prints, and its exit code. */
export function command(...words: string[]): Promise<{ text: string; code: number }> {
  return new Promise((resolve, reject) => {
    execFile(BINARY, words, (error, text) => {
      if (typeof error?.code === "string") reject(new Error(`run \`cargo build\` first: ${error.message}`));
      else resolve({ text, code: error?.code ?? 0 });
    });
  });
}

/** Without the spaces and line breaks, which the page sets in its own way. */
export const words = (text: string) => text.trim().split(/\s+/).join(" ");
