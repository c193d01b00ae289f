/** @import { HookEvent } from "./shapes.js" */

const RECONNECT_MS = 1000;

export class HookApi {
  #url;
  #token;

  /**
   * @param {string} url
   * @param {string} token
   */
  constructor(url, token) {
    this.#url = new URL(url).origin;
    this.#token = token;
  }

  /**
   * A query, or with `body` a command. Throws the API's own message.
   * @template Reply
   * @param {string} path
   * @param {object} [body]
   * @returns {Promise<Reply>}
   */
  async call(path, body) {
    const response = await fetch(this.#url + path, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${this.#token}`, "Content-Type": "application/json" },
      body: body ? JSON.stringify(body) : null,
    }).catch(() => {
      throw new Error(`${this.#url} does not answer. Is the app running with --allow-origin ${location.origin}?`);
    });
    const reply = await response.json();
    if (!response.ok) throw new Error(reply.error.message);
    return reply;
  }

  /**
   * Follows the events, and reconnects. After `onLink(true)`, whatever is fetched is kept current by them.
   * @param {(event: HookEvent) => void} onEvent
   * @param {(live: boolean) => void} onLink
   */
  subscribe(onEvent, onLink) {
    const socket = new WebSocket(`${this.#url.replace("http", "ws")}/ws`);
    socket.onopen = () =>
      socket.send(JSON.stringify({ type: "subscribe", token: this.#token, categories: ["gui", "mma"] }));
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.type === "subscribed") onLink(true);
      else if ("seq" in message) onEvent(message);
    };
    socket.onclose = () => {
      onLink(false);
      setTimeout(() => this.subscribe(onEvent, onLink), RECONNECT_MS);
    };
  }
}
