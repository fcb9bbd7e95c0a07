import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses let the site stand under any path.
  base: "./",
  worker: { format: "es" },
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 700 },
  // The examples are the manual's.
  server: { fs: { allow: [".", "../docs", "../examples"] } },
});
