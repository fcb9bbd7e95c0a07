import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { defineConfig } from "@playwright/test";

const onPath = (name: string) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
// With none of these, Playwright uses the browser of `npx playwright install chromium`.
const executablePath = process.env.CHROMIUM ?? ["chromium", "chromium-browser"].flatMap(onPath).find(existsSync);
/** The site is tried where it is hardest to get right: below the root. */
const PATH = "/some/where/";
const baseURL = `http://127.0.0.1:4179${PATH}`;

export default defineConfig({
  testDir: "tests",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  workers: 2,
  fullyParallel: true,
  forbidOnly: true,
  reporter: "list",
  webServer: { command: `vite preview --host 127.0.0.1 --port 4179 --strictPort --base ${PATH}`, url: baseURL },
  use: {
    baseURL,
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: { executablePath, args: ["--disable-quic", "--disable-component-update", "--disable-sync"] },
  },
});
