// What both pages use: the marker's name, requests, and the state of the totals.
export const $ = (id) => document.getElementById(id);

$("who").value = localStorage.who || "";
$("who").addEventListener("input", () => (localStorage.who = $("who").value.trim()));

export function complain(text) {
  $("problem").textContent = text;
  $("problem").hidden = !text;
}

// A POST if there is a body. It shows a refusal, and then throws it.
export async function ask(path, body) {
  try {
    const who = $("who").value.trim();
    if (body && !who) {
      $("who").focus();
      throw new Error("Enter your name first. It is saved with each mark.");
    }
    const options = body ? { method: "POST", body: JSON.stringify({ who, ...body }) } : {};
    const reply = await fetch(path, { ...options, referrerPolicy: "same-origin" }).catch(() => {
      throw new Error("The server has stopped, so this was not saved. Run bellmark mark again.");
    });
    const value = await reply.json().catch(() => ({}));
    if (!reply.ok) throw new Error(value.error || "Use the link that bellmark mark printed.");
    if (body) {
      complain("");
      $("totals").textContent = "Saved. Updating the totals…";
    }
    return value;
  } catch (error) {
    complain(error.message);
    throw error;
  }
}

async function followTotals() {
  const { current, problem } = await fetch("totals")
    .then((reply) => reply.json())
    .catch(() => ({ problem: "The server has stopped." }));
  const state = current ? "Totals are up to date" : "Saved. Updating the totals…";
  $("totals").textContent = problem ? `Totals are not up to date. ${problem}` : state;
}
followTotals();
setInterval(followTotals, 2000);
