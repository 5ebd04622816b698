// What is there in every view: the theme, the key, and a warning when jobs cannot run.

import { request } from "../api/http.js";
import { currentKey, forgetKey } from "../api/key.js";

const THEME = "collarette.theme";
const HEALTH_MILLISECONDS = 10_000;

export function startMasthead() {
  startTheme(document.querySelector("#theme"));
  const forget = document.querySelector("#forget");
  const showForget = () => (forget.hidden = !currentKey());
  forget.addEventListener("click", forgetKey);
  addEventListener("keychange", showForget);
  showForget();
  checkHealth(document.querySelector("#health"));
}

function startTheme(button) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const usual = () => (system.matches ? "dark" : "light");
  const other = () => ((localStorage.getItem(THEME) ?? usual()) === "dark" ? "light" : "dark");
  const apply = () => {
    document.documentElement.style.colorScheme = localStorage.getItem(THEME) ?? "";
    button.textContent = other() === "dark" ? "Dark" : "Light";
    button.ariaLabel = `${button.textContent} theme`;
  };
  button.addEventListener("click", () => {
    if (other() === usual()) localStorage.removeItem(THEME);
    else localStorage.setItem(THEME, other());
    apply();
  });
  system.addEventListener("change", apply);
  apply();
}

async function checkHealth(banner) {
  if (!document.hidden) {
    const fault = await request("/health").then(
      () => "",
      (error) => error.message,
    );
    if (banner.textContent !== fault) banner.textContent = fault;
    banner.hidden = !fault;
  }
  setTimeout(checkHealth, HEALTH_MILLISECONDS, banner);
}
