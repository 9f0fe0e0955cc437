export default {
  // Relative addresses keep the page working under a path prefix.
  base: "./",
  publicDir: "templates",
  test: { include: ["tests/page/*.test.ts"] },
  build: {
    outDir: "app/neurode/web/built",
    manifest: "manifest.json",
    license: { fileName: "assets/licenses.md" },
    assetsInlineLimit: 0,
    // Swagger UI is large, and only the API page loads it.
    chunkSizeWarningLimit: 2000,
    rolldownOptions: { input: ["static/main.tsx", "static/api-page.ts"] },
  },
};
