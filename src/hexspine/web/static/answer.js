/** An answer: the roll that is needed, the odds, the dice, and each modifier with its rule. */

import { diceCard } from "./dice.js";
import { h } from "./dom.js";

const LONG_HEADLINE = 60;

/**
 * What stays in view.
 * @param {any} view
 * @param {string} help what the question is for
 */
export function verdict(view, help) {
  if (view.problem) {
    const isUnfinished = / is required|give its size/.test(view.problem);
    const field = view.problem.split(":")[0].replaceAll("_", " ");
    return isUnfinished
      ? [h("p", { class: "needed long" }, `Give the ${field}`), h("p", { class: "aside" }, help)]
      : [h("p", { class: "needed long" }, "Not understood"), h("p", {}, view.problem)];
  }
  const [first, ...rest] = view.headline;
  const [, needed, more] = /^(.*?[^.]{4}\.)(?: (.*))?$/s.exec(first) ?? ["", first, ""];
  const onclick = () => document.getElementById("answer")?.scrollIntoView({ behavior: "smooth" });
  const notes = view.notes.length ? `, and ${view.notes.length} note${view.notes.length > 1 ? "s" : ""}` : "";
  return [
    h("p", { class: needed.length > LONG_HEADLINE ? "needed long" : "needed" }, needed),
    [more, ...rest].map((line) => line && h("p", {}, line)),
    view.assumed.length > 0 && h("p", { class: "aside" }, `Assumed: ${view.assumed.join("; ")}.`),
    !view.refused && h("button", { type: "button", class: "jump", onclick }, `Odds, dice, reasons${notes} ↓`),
  ];
}

/** @param {any} fact */
function bars(fact) {
  const bar = (/** @type {any} */ each) =>
    h(
      "div",
      { class: "bar", title: each.exact || null },
      h("span", {}, each.value),
      h("span", { class: "track", "aria-hidden": true }, h("span", { style: { width: `${100 * each.share}%` } })),
      h("span", {}, each.percent),
    );
  return h("div", { class: "fact", "data-fact": fact.name }, h("h3", {}, fact.title), fact.values.map(bar));
}

/** @param {any} number */
function steps(number) {
  const step = (/** @type {any} */ each) =>
    h(
      "div",
      { class: "step" },
      h("b", {}, each.change),
      h("span", {}, each.label),
      h("span", { class: "muted" }, each.rule),
    );
  return h("div", { class: "number" }, h("h3", {}, h("span", {}, number.title), number.total), number.steps.map(step));
}

/**
 * @param {string} title
 * @param {any[]} items
 * @param {(item: any) => Element} draw
 */
function card(title, items, draw) {
  const minor = items.filter((item) => item.minor);
  return (
    items.length > 0 &&
    h(
      "section",
      { class: "card" },
      h("h2", { class: "muted" }, title),
      items.filter((item) => !item.minor).map(draw),
      minor.length > 0 && h("details", {}, h("summary", {}, `${minor.length} more`), minor.map(draw)),
    )
  );
}

/**
 * The rest of it, in two columns where there is room.
 * @param {any} view
 * @param {import("./dice.js").Hand} hand
 * @param {any} sharing
 */
export function details(view, hand, sharing) {
  if (view.problem || view.refused) return [];
  const notes = view.notes.map((/** @type {string} */ note) => h("li", {}, note));
  return [
    h(
      "div",
      {},
      notes.length > 0 &&
        h("section", { class: "card" }, h("h2", { class: "muted" }, "Notes"), h("ul", { class: "notes" }, notes)),
      card("Odds", view.facts, bars),
      card("Why", view.numbers, steps),
    ),
    h("div", {}, diceCard(view, hand), sharing),
  ];
}
