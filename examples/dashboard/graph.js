/** @import { Ticket } from "./shapes.js" */
import { fill } from "./dom.js";

const [WIDTH, HEIGHT, GAP_X, GAP_Y, MARGIN] = [140, 42, 40, 14, 4];

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} [children]
 */
function shape(tag, attributes, children = []) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  return fill(node, children);
}

/**
 * Each ticket stands one column to the right of its deepest dependency.
 * @param {Ticket[]} tickets
 */
function layOut(tickets) {
  const nodes = new Map(
    tickets.map((ticket) => [
      ticket.id,
      { ticket, column: 0, x: 0, y: 0, waits: 0, next: /** @type {string[]} */ ([]) },
    ]),
  );
  for (const node of nodes.values())
    for (const id of node.ticket.depends_on) if (nodes.get(id)?.next.push(node.ticket.id)) node.waits += 1;
  const ready = [...nodes.values()].filter((node) => node.waits === 0);
  for (const node of ready)
    for (const next of node.next.flatMap((id) => nodes.get(id) ?? [])) {
      next.column = Math.max(next.column, node.column + 1);
      if (--next.waits === 0) ready.push(next);
    }
  /** @type {number[]} */
  const rows = [];
  for (const node of nodes.values()) {
    const row = rows[node.column] ?? 0;
    rows[node.column] = row + 1;
    Object.assign(node, { x: MARGIN + node.column * (WIDTH + GAP_X), y: MARGIN + row * (HEIGHT + GAP_Y) });
  }
  return nodes;
}

/**
 * @param {Ticket[]} tickets
 * @param {string | undefined} selected
 * @param {(ticket: Ticket) => void} select
 */
export function drawGraph(tickets, selected, select) {
  const nodes = layOut(tickets);
  const parts = [];
  let [width, height] = [0, 0];
  for (const { ticket, x, y } of nodes.values()) {
    for (const from of ticket.depends_on.flatMap((id) => nodes.get(id) ?? [])) {
      const [startY, endY, bend] = [from.y + HEIGHT / 2, y + HEIGHT / 2, x - GAP_X / 2];
      parts.unshift(
        shape("path", { d: `M${from.x + WIDTH},${startY} C${bend},${startY} ${bend},${endY} ${x},${endY}` }),
      );
    }
    const state = { class: ticket.status, role: "button", tabindex: 0, "aria-pressed": `${ticket.id === selected}` };
    const box = shape("g", { ...state, "aria-label": `Ticket ${ticket.id}, ${ticket.status}` }, [
      shape("rect", { x, y, width: WIDTH, height: HEIGHT, rx: 6 }),
      shape("svg", { x: x + 8, y, width: WIDTH - 16, height: HEIGHT }, [
        shape("text", { y: 17 }, [ticket.title]),
        shape("text", { y: 33 }, [`${ticket.status.replace("_", " ")} · ${ticket.id}`]),
      ]),
    ]);
    box.addEventListener("click", () => select(ticket));
    box.addEventListener("keydown", (event) => event.key === "Enter" && select(ticket));
    parts.push(box);
    [width, height] = [Math.max(width, x + WIDTH + MARGIN), Math.max(height, y + HEIGHT + MARGIN)];
  }
  return shape("svg", { width, height }, parts);
}
