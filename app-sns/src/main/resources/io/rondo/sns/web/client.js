// The pages work without this script. It keeps them current, and keeps what was typed when a form
// is refused.
"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// A region with `data-live` is replaced when the server's differs from the one it last sent,
// unless someone is writing in it, or is halfway through a click.
const sent = new Map(all("[data-live]").map((region) => [region.id, region.innerHTML]));
let shown = document.body.dataset.changes;
let latest = shown;
let refreshing = false;

const fieldsOf = (region) => all("textarea, input[type=text]", region);
const isWrittenIn = (region) => fieldsOf(region).some((field) => field.value !== field.defaultValue);
const isInUse = (region) =>
  region.querySelector("details[open], [aria-busy], a:active, button:active") ||
  fieldsOf(region).includes(document.activeElement) ||
  isWrittenIn(region);

function replace(region, html) {
  const stops = () => all("a[href], button, summary", region);
  const focused = stops().includes(document.activeElement) && document.activeElement.outerHTML;
  region.innerHTML = html;
  sent.set(region.id, html);
  stops().find((stop) => stop.outerHTML === focused)?.focus({ preventScroll: true });
}

async function refresh() {
  if (refreshing || shown === latest) return;
  refreshing = true;
  const wanted = latest;
  try {
    const response = await fetch(location.href);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    // A part with `data-shape` changes its id when the page needs other forms, as on admission.
    const outdated = response.ok
      ? all("[data-shape]").some((part) => !fresh.getElementById(part.id))
      : response.status === 404 && sent.size > 0;
    if (outdated && !isInUse(document)) location.reload();
    let complete = response.ok && !outdated;
    for (const region of all("[data-live]")) {
      const html = fresh.getElementById(region.id)?.innerHTML;
      if (html === undefined || html === sent.get(region.id)) continue;
      if (isInUse(region)) complete = false;
      else replace(region, html);
    }
    if (complete) shown = wanted;
  } finally {
    refreshing = false;
  }
  if (latest !== wanted) refresh();
}

// A browser allows few connections to one host, so a hidden tab gives its own up.
let events;
function follow() {
  events?.close();
  if (document.hidden || shown === undefined) return;
  const offline = document.getElementById("offline");
  events = new EventSource("changes");
  events.onerror = () => (offline.hidden = false);
  events.onmessage = (event) => {
    offline.hidden = true;
    latest = event.data;
    refresh();
  };
}
document.addEventListener("visibilitychange", follow);
for (const end of ["focusout", "pointerup"]) {
  document.addEventListener(end, () => setTimeout(refresh, 300));
}
document.addEventListener("toggle", refresh, true);
addEventListener("pagehide", () => events?.close());
addEventListener("pageshow", follow);

function complain(form, text) {
  const complaint = document.createElement("p");
  complaint.className = "notice bad";
  complaint.role = "alert";
  complaint.textContent = text;
  form.append(complaint);
  complaint.scrollIntoView({ block: "nearest" });
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  event.preventDefault();
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  form.querySelector("[role=alert]")?.remove();
  form.ariaBusy = "true";
  try {
    const fields = new FormData(form, event.submitter);
    const response = await fetch(form.action, {
      method: "POST",
      headers: { "Rondo-Script": "1" },
      body: form.enctype === "multipart/form-data" ? fields : new URLSearchParams(fields),
    });
    if (response.ok) {
      const next = new URL(response.headers.get("Location"), location.href);
      const here = next.pathname + next.search === location.pathname + location.search;
      form.reset();
      if (!here) return location.assign(next);
      if (!isWrittenIn(document)) return location.reload();
      // Loading the page again would lose what is written in another form.
      form.closest("details")?.removeAttribute("open");
    } else {
      complain(form, await response.text());
    }
  } catch {
    complain(form, document.getElementById("offline").textContent);
  }
  form.ariaBusy = null;
  if (!form.querySelector("[role=alert]")) refresh();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.target.form?.requestSubmit();
  } else if (event.key === "/" && !event.target.form) {
    event.preventDefault();
    document.getElementById("search")?.focus();
  }
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const field = document.getElementById(button.dataset.copy);
  field.select();
  navigator.clipboard?.writeText(field.value).then(() => (button.textContent = button.dataset.done));
});
