import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  clearScreen: false,
  server: { port: 14207, strictPort: true },
  // The content security policy allows no data: addresses, and the bundle is read from disk.
  build: { assetsInlineLimit: 0, chunkSizeWarningLimit: 2000, reportCompressedSize: false },
  test: { include: ["src/**/*.test.ts"] },
});
