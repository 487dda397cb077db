// The Gantt page: the list of plans, or one plan, kept up to date. In a chat it shows the plan of the call that it is beside.

import { $, element, follow, get, inChat, readResource, toolCall } from "page";
import { Chart } from "./chart.js";
import { showDetails } from "./details.js";
import { count, dayOf, round } from "./time.js";

let name;
let stop = () => {};

// Reads the chart resource of the plan.
function read(parameters, signal) {
  const query = Object.entries(parameters).map(([key, value]) => `${key}=${encodeURIComponent(value)}&`).join("");
  const escaped = encodeURIComponent(name).replace(/[!'()*]/g, (char) => `%${char.charCodeAt(0).toString(16)}`);
  return inChat ? readResource(`ui://tenon/schedule/${escaped}?${query}time=${Date.now()}`, signal) : get(`chart?${query}name=${escaped}`, signal);
}

const revision = ({ plan }) => JSON.stringify(plan);
const why = async (id, signal) => (await read({ why: id }, signal)).why ?? [];

const chart = new Chart({
  open() {
    $("details").hidden = false;
    chart.layOut();
    chart.choose(chart.row, false);
  },
  moved() {
    $("fold").textContent = chart.folded.size ? "Unfold all" : "Fold all";
    showDetails(chart, why);
  },
});

function notify(text) {
  Object.assign($("notice"), { textContent: text ?? "", hidden: !text });
}

function describe(plan) {
  return [
    `${plan.activities.toLocaleString()} ${plan.activities === 1 ? "activity" : "activities"}`,
    plan.end_date ? `ends ${dayOf(plan.end_date)}` : `ends at ${round(plan.makespan)}`,
    plan.percent_complete > 0 && `${Math.round(plan.percent_complete)}% done`,
  ].filter(Boolean);
}

function showList(plans) {
  notify(plans.length ? "" : "No plan is stored yet. Ask your assistant to make one, or to import a file.");
  const focused = document.activeElement.hash;
  $("plans").replaceChildren(...plans.map((plan) => element("li", {}, element("a", { href: `#${encodeURIComponent(plan.schedule_name)}` },
    element("strong", {}, plan.schedule_name), element("span", {}, [...describe(plan), `version ${plan.version}`].join(" · ")),
    element("progress", { max: 100, value: plan.percent_complete ?? 0, ariaLabel: "Progress" })))));
  [...$("plans").querySelectorAll("a")].find((link) => link.hash === focused)?.focus();
}

// Reads all the rows of one version.
async function readPlan(signal) {
  const plan = await read({ offset: 0 }, signal);
  plan.rows ??= [];
  while (plan.rows.length < plan.rows_total) {
    const more = await read({ offset: plan.rows.length }, signal);
    if (revision(more) !== revision(plan) || more.rows_total !== plan.rows_total) return readPlan(signal);
    plan.rows = plan.rows.concat(more.rows);
  }
  return plan;
}

// Returns how much later the plan ends than its baseline, in words.
function slipOf({ slip, time_unit }) {
  if (slip === undefined) return undefined;
  return Math.abs(slip) < 0.005 ? "on its baseline" : `${count(Math.abs(slip), time_unit)} ${slip > 0 ? "behind" : "ahead of"} its baseline`;
}

function showPlan(plan) {
  const people = (plan.resources ?? []).map((resource) => resource.name), person = $("person").value;
  if (people.join("\n") !== [...$("person").options].slice(1).map((option) => option.value).join("\n") || !people.length) {
    $("person").replaceChildren(new Option("Everyone", ""), ...people.map((one) => new Option(one, one, false, one === person)));
  }
  $("summary").textContent = [...describe(plan.plan), slipOf(plan), `version ${plan.plan.version}`].filter(Boolean).join(" · ");
  const has = (key) => plan.rows.some((row) => row[key]);
  Object.entries({ person: people.length, baseline: has("baseline"), fold: has("summary"), today: plan.hours }).forEach(([id, applies]) => ($(id).disabled = !applies));
  for (const [key, applies] of [["agreed", has("baseline")], ["setup", has("setups")], ["leave", plan.resources?.some(({ leave }) => leave.length)]]) {
    document.querySelector(`.key.${key}`).hidden = !applies;
  }
  for (const id of ["tools", "plan", "legend"]) $(id).hidden = false;
  notify(plan.rows.length ? "" : "This plan has no activities.");
  chart.filter = filter();
  chart.show(plan);
  chart.moved();
}

const pressed = (id) => $(id).ariaPressed === "true";
const filter = () => ({ text: $("search").value, person: $("person").value, critical: pressed("critical"), baseline: pressed("baseline") });

function applyFilter() {
  chart.select(filter());
  notify(chart.shown.length || !chart.plan.rows.length ? "" : "No activity matches.");
}

// Shows a plan, or the list for no name.
function route(wanted) {
  stop();
  name = wanted;
  chart.reset();
  notify("");
  document.title = $("title").textContent = name || "Plans";
  $("summary").textContent = $("search").value = $("person").value = "";
  for (const id of ["tools", "plan", "legend", "details"]) $(id).hidden = true;
  $("back").hidden = !name || inChat;
  $("plans").hidden = Boolean(name);
  stop = follow({
    status: $("status"),
    version: async (signal) => (name ? revision(await read({}, signal)) : JSON.stringify(await get("plans", signal))),
    async load(version, signal) {
      if (!name) return showList(JSON.parse(version));
      const plan = await readPlan(signal);
      signal.throwIfAborted();
      showPlan(plan);
    },
    // While the server is away, the last version stays in sight.
    failure(error) {
      if (error.status || inChat) notify(error.message);
      if (error.status === 404) for (const id of ["tools", "plan", "legend"]) $(id).hidden = true;
    },
  });
}

$("search").oninput = $("person").onchange = applyFilter;
for (const id of ["critical", "baseline"]) {
  $(id).onclick = () => {
    $(id).ariaPressed = !pressed(id);
    applyFilter();
  };
}
$("fold").onclick = () => chart.fold(chart.plan.rows.filter((row) => row.summary), chart.folded.size === 0);
$("zoom-in").onclick = () => chart.zoom(1.5);
$("zoom-out").onclick = () => chart.zoom(1 / 1.5);
$("fit").onclick = () => chart.fit();
$("today").onclick = () => chart.toToday();
$("close").onclick = () => {
  $("details").hidden = true;
  chart.view.focus();
};
addEventListener("keydown", ({ key }) => key === "Escape" && !$("details").hidden && $("close").click());

function nameInAddress() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1); // It was typed with a bare percent sign.
  }
}

if (inChat) {
  toolCall(520).then(({ input, output, error }) => {
    $("status").hidden = Boolean(error);
    if (error) return notify("The call failed, so there is no plan to show.");
    route(output?.analysis?.schedule_name ?? input.schedule_name);
  });
} else {
  addEventListener("hashchange", () => route(nameInAddress()));
  route(nameInAddress());
}
