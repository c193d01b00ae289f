// Clicks through examples/dashboard in headless Chromium.
const assert = require("node:assert/strict");
const { chromium } = require("playwright-core");

const [origin, url, ordinaryToken, approverToken] = process.argv.slice(2);

async function open(browser, token) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  page.on("pageerror", (error) => assert.fail(error));
  await page.goto(origin);
  await page.getByLabel("URL").fill(url);
  await page.getByLabel("Token").fill(token);
  await page.getByRole("button", { name: "Connect", exact: true }).click();
  return page;
}

async function main() {
  const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
  await (await open(browser, "wrong")).getByRole("alert").getByText("token").waitFor();
  const watcher = await open(browser, ordinaryToken);
  const page = await open(browser, approverToken);
  const click = (name) => page.getByRole("button", { name, exact: true }).click();
  const sees = (where, text) => page.locator(where).getByText(text).first().waitFor();
  const setDependencies = async (ticket, dependencies) => {
    await click(`Ticket ${ticket}, todo`);
    await page.getByLabel("Depends on").fill(dependencies);
    await click("Set dependencies");
  };

  await sees("#graph", "<i>First</i>");
  await setDependencies("b", "a");
  await watcher.locator("#graph path").waitFor({ state: "attached" });
  await setDependencies("a", "b");
  await sees("#problem", /cycle/i);

  await page.getByLabel("Prompt").fill("Write something");
  await click("Spawn");
  await sees("#trace", "write_file (awaiting approval)");
  await click("Kill");
  await sees("#workers", "killed");
  await sees("#approvals", "0 waiting");

  await click("Pause");
  await click("Run");
  await sees("#track-title", "paused");
  await click("Resume");
  await sees("#approvals", "+<b>bold</b>⟨U+202E⟩");
  await watcher.getByText("connect with the approver token").waitFor();
  assert.equal(await watcher.getByRole("button", { name: "Approve" }).count(), 0);
  await click("Approve");
  await sees("#track-title", "completed");
  await sees("#costs", "Tier 3");
  await browser.close();
}

main();
