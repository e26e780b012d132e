// Asking the server. A refusal is thrown with the server's own words.

export async function ask(route, body) {
  const request = body && {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  return answerOf(await fetch(`api/${route}`, request).catch(() => {
    throw new Error("no contact with the server");
  }));
}

export async function answerOf(response) {
  const answer = await response.json().catch(() => ({ detail: `error ${response.status}` }));
  if (response.status === 401 && location.pathname.split("/").pop() !== "login") location.reload();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

// Fills a <select>, and gives each rule set's options by its name.
export async function offerRules(select) {
  const { rules } = await ask("rules");
  select.replaceChildren(...rules.map(({ name }) => new Option(name, name)));
  return new Map(rules.map(({ name, options }) => [name, options]));
}
