// The panel that says what a row is, and why it is where it is.

import { $, element } from "page";
import { count, round } from "./time.js";

function facts(row, axis) {
  const { unit } = axis, slip = row.slip && `${count(Math.abs(row.slip), unit)} ${row.slip > 0 ? "late" : "early"}`;
  const people = Object.entries(row.resources ?? {}).map(([name, amount]) => (amount === 1 ? name : `${name} × ${round(amount)}`));
  return [
    ["Id", row.id !== row.name && row.id],
    [row.milestone ? "Date" : "Start", axis.long(row.start)],
    ["End", !row.milestone && axis.long(row.end)],
    ["Duration", !row.milestone && count(row.duration, unit) + (row.segments ? `, in ${row.segments.length} parts` : "")],
    ["Progress", row.done ? "Done" : row.percent !== undefined && `${row.percent}%`],
    ["Float", !row.done && count(row.float, unit) + (row.critical ? ", critical" : "")],
    ["Baseline end", row.baseline && axis.long(row.baseline[1])],
    ["Slip", row.baseline && (slip || "None")],
    ["Due", row.due !== undefined && axis.long(row.due) + (row.end > row.due ? ", missed" : "")],
    ["Resources", people.join(", ")],
    ["Cost", row.cost && round(row.cost)],
  ].filter(([, value]) => value).flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);
}

// A step's text is for a model, which knows activities by their ids.
function inWords({ text, waits_for }, { byID, axis }) {
  const other = byID.get(waits_for);
  const dated = text.replace(/\d{4}-\d\d-\d\dT[\d:]{8}([+-][\d:]{5})?/g, (date) => axis.long(Date.parse(`${date.slice(0, 19)}Z`) / 1000));
  const named = other ? dated.replace(JSON.stringify(waits_for), () => `“${other.name}”`) : dated;
  return `${named.charAt(0).toUpperCase()}${named.slice(1)}.`;
}

let asking;

// Shows the chart's chosen row. why(id, signal) returns the chain that drives its date.
export async function showDetails(chart, why) {
  const { row, axis } = chart;
  asking?.abort();
  if (!row) $("details").hidden = true;
  if ($("details").hidden) return;
  $("name").textContent = row.name;
  $("facts").replaceChildren(...facts(row, axis));
  $("notes").textContent = row.notes ?? "";
  $("why").replaceChildren();
  const { signal } = (asking = new AbortController());
  try {
    const steps = await why(row.id, signal);
    $("why").replaceChildren(...steps.map((step) => {
      const other = step.id !== row.id && chart.byID.get(step.id), onclick = () => {
        chart.view.focus();
        chart.choose(other);
      };
      return element("li", {}, other ? element("button", { onclick }, other.name) : "", inWords(step, chart));
    }));
  } catch (error) {
    if (!signal.aborted) $("why").replaceChildren(element("li", {}, error.message));
  }
}
