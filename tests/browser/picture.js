// For tools/picture: ingests a folder, and takes a picture of the first pair to review.

import { execFileSync } from "node:child_process";
import { launchChromium, SIMDB, startServer } from "./programs.js";

const [folder, store, path] = process.argv.slice(2);
execFileSync(SIMDB, ["ingest", store, folder], { stdio: "inherit" });
const server = await startServer(store);
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1200, height: 758 }, colorScheme: "dark" });
  await page.goto(`${server.url}review`);
  await page.getByText("In one cluster").waitFor();
  await page.waitForFunction(() => {
    const videos = [...document.querySelectorAll("video")];
    return (
      videos.length === 2 && videos.every((it) => it.currentTime > 0 && !it.seeking && it.readyState > 2)
    );
  });
  await page.screenshot({ path, quality: 85 });
} finally {
  await browser.close();
  await server.stop();
}
