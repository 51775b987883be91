// Light or dark. The system decides until the reader does. This runs before the page is drawn, so it never flashes.
"use strict";
{
  const key = "invaract-lint-theme";
  const root = document.documentElement;

  // A browser may refuse storage. The choice then lasts for one page.
  const withStorage = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  };

  root.dataset.theme = withStorage((storage) => storage.getItem(key)) ?? "";

  addEventListener("DOMContentLoaded", () => {
    document.getElementById("theme").addEventListener("click", () => {
      const bySystem = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
      root.dataset.theme = (root.dataset.theme || bySystem) === "dark" ? "light" : "dark";
      withStorage((storage) => storage.setItem(key, root.dataset.theme));
    });
  });
}
