import { address } from "../routes";

/** The form for a question about the runs of `query`. */
export const askRoute = (query = ""): string => address("/ask", { q: query });

export const askAboutRoute = (...ids: string[]): string => askRoute(`run:${ids.join(",")}`);

export const answerRoute = (id: string): string => `/ask/${encodeURIComponent(id)}`;

export const PENDING_ROUTE = "/ask/pending";
