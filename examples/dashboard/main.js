import { HookApi } from "./api.js";
import { Dashboard } from "./dashboard.js";
import { byId, field, handler } from "./dom.js";

field("connect", "file").onchange = handler(async () => {
  const { url, token } = JSON.parse((await field("connect", "file").files?.[0]?.text()) ?? "{}");
  if (!url || !token) throw new Error("This is not a connection file.");
  field("connect", "url").value = url;
  field("connect", "token").value = token;
});

byId("connect").onsubmit = handler(async () => {
  const api = new HookApi(field("connect", "url").value, field("connect", "token").value.trim());
  /** @type {{ principal: string }} */
  const { principal } = await api.call("/api/system/access");
  byId("connect").remove();
  document.querySelector("main")?.removeAttribute("hidden");
  new Dashboard(api, principal === "approver");
});
