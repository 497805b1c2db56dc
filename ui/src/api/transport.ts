/** The two ways to reach Rust: Tauri in the window, and HTTP in a browser. */

import { Channel, invoke, isTauri } from "@tauri-apps/api/core";
import type { CommandName, Event } from "./bindings";

export const isWindow = isTauri();

interface Transport {
  /** With a job's id it returns at once, and the work goes on. */
  send: (name: CommandName, args: object, job?: string) => Promise<unknown>;
  /** Resolves once events are being heard. */
  listen: (onEvent: (event: Event) => void, onClose: () => void) => Promise<void>;
}

const tauri: Transport = {
  send: (name, args, job) => invoke("call", { name, args, job }),
  listen: (onEvent) => invoke("listen", { events: new Channel(onEvent) }),
};

const http: Transport = {
  send: (name, args, job) =>
    post(`/api/${name}${job ? `?job=${job}` : ""}`, JSON.stringify(args), "application/json"),
  listen: (onEvent, onClose) =>
    new Promise((resolve, reject) => {
      const socket = new WebSocket(`ws://${location.host}/events?token=${token()}`);
      socket.onmessage = ({ data }) => onEvent(JSON.parse(data));
      socket.onclose = () => reject(UNREACHABLE);
      socket.onopen = () => {
        socket.onclose = onClose;
        resolve();
      };
    }),
};

export const transport = isWindow ? tauri : http;

export const UNREACHABLE = { code: "unreachable", message: "Fathom’s server cannot be reached." };
export const NO_TOKEN = { code: "no-token", message: "Open the address that fathom serve printed." };

const token = (): string => encodeURIComponent(localStorage.getItem("token") ?? "");

/** Moves the token from the address, which people copy and show, to where other tabs find it too. */
export function keepToken(): void {
  const given = new URLSearchParams(location.search).get("token");
  if (given === null) return;
  localStorage.setItem("token", given);
  history.replaceState(null, "", location.pathname + location.hash);
}

export async function post(path: string, body: BodyInit, type: string): Promise<unknown> {
  const headers = { Authorization: `Bearer ${token()}`, "Content-Type": type };
  const response = await fetch(path, { method: "POST", headers, body }).catch(() =>
    Promise.reject(UNREACHABLE),
  );
  if (response.ok) return response.json();
  if (response.status === 401) throw NO_TOKEN;
  throw await response.json().catch(() => new Error(`Fathom’s server answered ${response.status}.`));
}
