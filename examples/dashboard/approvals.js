/** @import { HookApi } from "./api.js" */
/** @import { Approval } from "./shapes.js" */
import { button, byId, element, fill, warning } from "./dom.js";

/** So that a click meant for the previous request does not decide this one. */
const ARMING_MS = 700;

/** @param {Approval["changes"][number]} change */
function describeChange(change) {
  /** @type {Record<string, string>} */
  const classes = { "+": "added", "-": "removed" };
  const lines = change.diff
    .split(/(?<=\n)/)
    .map((line) => element("div", [line], { className: classes[line.charAt(0)] ?? "" }));
  const heading = `${change.path} (${change.status}${change.moved_from ? ` from ${change.moved_from}` : ""})`;
  return [element("h3", [heading]), ...change.flags.map((flag) => warning(flag.text)), element("pre", lines)];
}

/** @param {NonNullable<Approval["command"]>} terms */
function describeTerms(terms) {
  return [
    element("p", [`In ${terms.directory}; ${terms.confinement}; ${terms.network ? "with" : "no"} network.`]),
    ...terms.caveats.map(warning),
    element("p", [`Undo does not cover: ${terms.not_undoable.join(" ")}`]),
  ];
}

/**
 * @param {HookApi} api
 * @param {Approval} approval
 */
function decisionControls(api, approval) {
  const reason = Object.assign(element("input", []), { placeholder: "Reason, for the model", ariaLabel: "Reason" });
  /** @param {string} decision */
  const decide = (decision) =>
    api.call(`/api/approvals/${approval.id}`, { decision, digest: approval.digest, reason: reason.value || null });
  const buttons = [button("Reject", () => decide("reject")), button("Approve", () => decide("approve"))];
  for (const one of buttons) {
    one.disabled = true;
    setTimeout(() => (one.disabled = false), ARMING_MS);
  }
  return element("div", [reason, ...buttons], { className: "row" });
}

/**
 * Shows the oldest request, which stays as it is until it leaves the inbox.
 * @param {HookApi} api
 * @param {Approval[]} pending
 * @param {boolean} mayDecide
 */
export function showApprovals(api, pending, mayDecide) {
  const [panel, [approval]] = [byId("approvals"), pending];
  const count = element("p", [`${pending.length} waiting.`]);
  if (approval && panel.dataset.shown === approval.id) return panel.firstChild?.replaceWith(count);
  panel.dataset.shown = approval?.id ?? "";
  const card =
    approval &&
    element("article", [
      element("h3", [`${approval.origin.label}: ${approval.title}`]),
      element("p", [approval.why]),
      ...[approval.script, approval.url, approval.arguments].map((text) => text && element("pre", [text])),
      ...(approval.command ? describeTerms(approval.command) : []),
      ...approval.changes.flatMap(describeChange),
      mayDecide ? decisionControls(api, approval) : warning("Decide in the app, or connect with the approver token."),
    ]);
  fill(panel, [count, card]);
}
