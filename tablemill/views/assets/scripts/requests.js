// Asking the server, and showing its answer beside what was asked.

/** The reply. A refusal is thrown, with the server's reason and status. */
export async function ask(address, options = {}) {
  const headers = { Accept: "application/json", ...options.headers };
  const response = await fetch(address, { ...options, headers }).catch(() => {
    throw new Error("the server does not answer");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Error(error), { status: response.status });
}

export function say(text, output = document.getElementById("message"), failed = false) {
  output.textContent = text.charAt(0).toUpperCase() + text.slice(1);
  output.classList.toggle("failed", failed);
}
