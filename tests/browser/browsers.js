import { execSync } from "node:child_process";

import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";

const installed = (...names) =>
  execSync(names.map((it) => `command -v ${it}`).join(" || "), { encoding: "utf8" }).trim();

export const launchChromium = () =>
  chromium.launch({
    executablePath: installed("chromium", "chromium-browser"),
    chromiumSandbox: process.getuid() !== 0,
  });

/** Playwright needs a patched Firefox, while Puppeteer drives the one that people have. */
export const launchFirefox = () =>
  puppeteer.launch({ browser: "firefox", executablePath: installed("firefox-esr", "firefox") });
