const TOKEN = new URLSearchParams(location.search).get("token") ?? "";

/**
 * Sends one action to the server. The reply has `messages`, and `runs` holds its pixel runs. A failed request becomes
 * an error message.
 */
export async function callServer(action, request = {}) {
  try {
    const url = `/api/${action}?${new URLSearchParams({ token: TOKEN })}`;
    const response = await fetch(url, { method: "POST", body: JSON.stringify(request) });
    if (!response.ok) return { messages: [{ level: "error", text: await response.text() }] };
    const buffer = await response.arrayBuffer();
    const [length] = new Uint32Array(buffer, 0, 1);
    const reply = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
    return { ...reply, runs: new Uint32Array(buffer, 4 + length) };
  } catch {
    return { messages: [{ level: "error", text: "exrink preview does not answer. Its command may have been stopped." }] };
  }
}
