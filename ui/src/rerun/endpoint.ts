/** An address may carry a key in its user, query or fragment part, so only the rest is remembered. */
export function withoutSecrets(endpoint: string): string {
  try {
    const { origin, pathname, protocol } = new URL(endpoint);
    return protocol.startsWith("http") ? origin + pathname : "";
  } catch {
    return "";
  }
}

export const rememberEndpoint = (endpoint: string): void =>
  localStorage.setItem("endpoint", withoutSecrets(endpoint));

export const rememberedEndpoint = (): string => localStorage.getItem("endpoint") ?? "";
