// Puts the page together, and draws it again whenever the address changes.
import { block, button, byId, counted, element, isolated, joined, number, plain, present, span } from "./dom.js";
import { study } from "./data.js";
import { addressWith, go, keyOf, parameters, readView, withoutFilters } from "./view.js";
import { Scope } from "./counts.js";
import { themeBody, themePage } from "./theme.js";
import { aboutSection } from "./about.js";
import { findingSections, lede, overviewPage } from "./overview.js";

const TYPING_PAUSE = 180;
const SECTION_NAMES = { news: "What is new", themes: "Themes", alerts: "Serious", time: "Over time", map: "Map", stars: "Stars", projection: "Samples", texts: "Texts", about: "About" };

let current = null;
let frontScroll = 0;

const isWorded = (question) => study.questions.length > 1 || question.name.trim().split(/\s+/u).length > 2;

function titleOf(question) {
  const answers = question.placed + question.unplaced;
  return isWorded(question) ? isolated(question.name) : `What ${counted(answers, "text")} say${answers === 1 ? "s" : ""}`;
}

function account(question) {
  const parts = [["placed", question.placed, "in a theme"], ["unplaced", question.unplaced, "unplaced"], ["set-aside", question.setAside, "set aside"]];
  const strip = parts.map(([name, count]) => count > 0 && Object.assign(span(name), { style: `flex-grow: ${count}` }));
  const figures = parts.map(([name, count, label]) => element("li", { className: name }, element("strong", {}, number(count)), span("", label)));
  const total = element("p", {}, element("b", {}, counted(question.total, "record")), `, ${counted(question.plainThemes.length, "theme")}`);
  return element("div", { className: "account", title: question.setAsideReasons }, total, block("strip", strip), element("ul", {}, figures));
}

function questionLinks(shown) {
  const links = study.questions.map((question) => {
    const href = addressWith({ question: question.id, theme: "", tone: "", ...(question.rows.complete ? {} : withoutFilters(question)) });
    return element("a", { href, id: `ask-${question.id}`, ariaCurrent: String(question === shown), title: plain(question.name) }, isolated(question.name), element("small", {}, number(question.placed + question.unplaced)));
  });
  return element("nav", { className: "questions", ariaLabel: "Questions" }, links);
}

function drawMasthead(scope) {
  const { question } = scope;
  const source = [study.name, !isWorded(question) && `column “${question.name}”`, question.time?.range, study.conditions.length > 0 && `only ${study.conditions.join("; ")}`];
  const words = block("", element("p", { className: "source" }, joined(present(source).map(isolated), " · ")), element("h1", {}, titleOf(question)), !scope.theme && lede(scope));
  byId("masthead").className = scope.theme ? "brief" : "";
  byId("masthead").replaceChildren(...present([study.questions.length > 1 && questionLinks(question), block("opening", words, !scope.theme && account(question))]));
  document.title = plain(`${scope.theme?.name ?? "Themes"} in ${study.name}`);
}

function filterControl(question, filter, key, label, all) {
  const onchange = ({ target }) => go({ ...(question.rows.complete ? {} : withoutFilters(question)), [key]: target.value });
  const options = filter.values.map((value) => element("option", { value }, plain(value)));
  return element("label", {}, span("", isolated(label)), element("select", { name: key, onchange }, element("option", { value: "" }, all), options));
}

function drawTools(question) {
  let pause = 0;
  const oninput = ({ target }) => {
    clearTimeout(pause);
    pause = setTimeout(() => go({ search: target.value.trim() }, { replace: Boolean(current.search) }), TYPING_PAUSE);
  };
  const { time } = question;
  const search = !study.omitsTexts && element("input", { type: "search", id: "search", placeholder: "Search the texts", ariaLabel: "Search the texts", dir: "auto", oninput });
  const periods = time && (question.rows.complete ? [["from", "From", "the start"], ["to", "to", "the end"]] : [["from", time.name, "all"]]).map((words) => filterControl(question, time, ...words));
  const columns = question.columns.map((column) => filterControl(question, column, keyOf(column), column.name, "all"));
  const filters = question.filters.length > 0 && block("filters", periods, columns);
  const toggle = filters && Object.assign(button("button toggle", () => (toggle.ariaExpanded = String(filters.classList.toggle("open"))), "Filters"), { ariaExpanded: "false" });
  byId("tools").replaceChildren(...present([search, toggle, filters, element("nav", { id: "sections", ariaLabel: "Sections" })]));
}

function showChoices(scope) {
  const { question, ranges, tally, whole } = scope;
  const given = parameters();
  for (const select of byId("tools").querySelectorAll("select")) {
    const filter = question.columns.find((column) => keyOf(column) === select.name) ?? question.time;
    select.value = ranges.has(filter) && filter.values.includes(given.get(select.name)) ? given.get(select.name) : "";
    select.classList.toggle("chosen", select.value !== "");
  }
  if (byId("search") && byId("search").value.trim() !== scope.search) byId("search").value = scope.search;
  const choices = [scope.search && `“${scope.search}”`, [...ranges].map(([filter, range]) => `${filter.name}: ${[...new Set(range)].map((value) => filter.values[value]).join(" to ")}`)];
  const count = scope.inSample ? `${counted(tally.base.raw, question.noun)} in the sample` : `${number(tally.base.raw)} of ${counted(whole.base.raw, question.noun)}`;
  const clear = element("a", { href: addressWith({ search: "", ...withoutFilters(question) }) }, "Show all");
  byId("status").replaceChildren(...(scope.isNarrowed ? [element("b", {}, count), " match ", ...joined(present(choices).map(isolated), " · "), " ", clear] : []));
}

function drawSectionLinks(scope) {
  const sections = scope.theme ? [] : [...byId("content").querySelectorAll("section")];
  const nameOf = ({ id }) => SECTION_NAMES[id] ?? (id === "column-1" && (scope.question.columns.length > 1 ? "By column" : ["By ", isolated(scope.question.columns[0].name)]));
  byId("sections").replaceChildren(...sections.filter(nameOf).map((node) => element("a", { href: addressWith({ at: node.id }) }, nameOf(node))));
}

function reveal(id) {
  byId(id)?.scrollIntoView();
  byId(id)?.querySelector("h2")?.focus({ preventScroll: true });
}

// The keyboard's place follows the reader: into a theme, and back to its row.
function moveFocus(before, scope, focused) {
  if (scope.at) return reveal(scope.at);
  if (!before || (scope.theme === before.theme && scope.question === before.question)) return byId(focused)?.focus({ preventScroll: true });
  const isBack = !scope.theme && scope.question === before.question;
  scrollTo(0, isBack ? frontScroll : 0);
  const row = isBack && [...document.querySelectorAll("#themes li")].find(({ dataset }) => dataset.theme === before.theme.id);
  return ((row && row.firstChild) || byId(focused) || byId("content").querySelector("h2"))?.focus({ preventScroll: true });
}

function render() {
  const [before, view, focused] = [current, readView(), document.activeElement?.id];
  const address = addressWith({});
  if (before?.address === address) return reveal(view.at);
  if (before && !before.theme) frontScroll = scrollY;
  current = Object.assign(new Scope(view), { address });
  byId("source").close();
  if (before?.question !== view.question) drawTools(view.question);
  drawMasthead(current);
  showChoices(current);
  byId("content").replaceChildren(...present([view.theme ? themePage(current) : overviewPage(current), aboutSection(view.question)]));
  drawSectionLinks(current);
  return moveFocus(before, current, focused);
}

// Paper has no links, so each theme and the other questions follow the front page.
function drawAppendix() {
  if (current.theme) return;
  const chapters = study.questions.map((question) => {
    const isShown = question === current.question;
    const scope = isShown ? current : new Scope({ question, search: "", ranges: new Map() });
    const opening = !isShown && [block("opening chapter", block("", element("h1", {}, titleOf(question)), lede(scope)), account(question)), findingSections(scope)];
    return [isShown, block("", opening, scope.tally.ranked(question.plainThemes).map((theme) => element("article", {}, themeBody(scope, theme))))];
  });
  byId("appendix").replaceChildren(...chapters.sort(([a], [b]) => b - a).map(([, chapter]) => chapter));
}

// On paper, a list that was cut short would pass for the whole.
function unfoldLists() {
  for (const more of document.querySelectorAll("#alerts button.more, #time button.more, [id^=column-] button.more, #about button.more")) {
    while (!more.hidden) more.click();
  }
}

addEventListener("hashchange", render);
addEventListener("beforeprint", drawAppendix);
addEventListener("beforeprint", unfoldLists);
addEventListener("afterprint", () => byId("appendix").replaceChildren());
// A link to the section that the address already names changes nothing, and must still go there.
addEventListener("click", ({ target }) => target.closest("a")?.hash === location.hash && reveal(readView().at));
byId("source").addEventListener("click", ({ target }) => target === byId("source") && byId("source").close());
render();
