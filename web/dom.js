// Elements and figures. Users' text only ever becomes text nodes and attribute values.
//
// src/report/html.cpp joins these modules into one, so an import takes one line, and no two declare the same name.

export const byId = (id) => document.getElementById(id);

// Lists are opened up, and what is false or missing is left out.
export const present = (children) => children.flat(2).filter((child) => child || child === 0);

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...present(children));
  return node;
}

export function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...present(children));
  return node;
}

export const span = (className, ...children) => element("span", { className }, ...children);
export const block = (className, ...children) => element("div", { className }, ...children);
export const hint = (...children) => element("p", { className: "hint" }, ...children);
export const button = (className, onclick, ...children) => element("button", { type: "button", className, onclick }, ...children);
export const section = (id, heading, ...children) => element("section", { id }, element("h2", { tabIndex: -1 }, heading), ...children);
export const spoken = (text) => span("spoken", text);

// Without direction overrides, which would make a text read as another.
export const plain = (text) => text.replace(/[\u202a-\u202e\u2066-\u2069]/gu, "");
export const isolated = (text) => element("bdi", {}, plain(text));
const withBoldShares = (text) => text.split(/([<>]?[\d.]+%)/u).map((part, index) => (index % 2 === 1 ? element("b", {}, part) : plain(part)));
// A sentence of ours, with users' text between quotation marks.
export const worded = (text) => text.split(/(?<=“)([^”]*)(?=”)/u).flatMap((part, index) => (index % 2 === 1 ? isolated(part) : withBoldShares(part)));
export const joined = (items, separator) => items.flatMap((item, index) => (index > 0 ? [separator, item] : [item]));

const NUMBERS = new Intl.NumberFormat("en");
export const number = (value) => NUMBERS.format(value);
export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

// An exact half goes to the even digit, as in the other files.
export function fixed(value, digits) {
  const scaled = Math.abs(value) * 10 ** digits;
  const isEvenHalf = (value * 2 ** (digits + 1)) % 1 === 0 && scaled % 2 === 0.5;
  return (isEvenHalf ? (Math.sign(value) * Math.floor(scaled)) / 10 ** digits : value).toFixed(digits);
}

export function percent(part, whole) {
  if (part === 0) return "0%";
  const share = (100 * part) / whole;
  if (share < 0.05) return "<0.1%";
  if (part < whole && share >= 99.5) return ">99%";
  return `${fixed(share, share < 9.95 ? 1 : 0)}%`;
}

// The first few items, and a button for the next ones. `draw` makes an item's element.
export function paged(list, items, draw, first, step = first) {
  const more = button("button more", () => {
    const next = list.children.length;
    add(step);
    Object.assign(list.children[next], { tabIndex: -1 }).focus({ preventScroll: true });
  });
  function add(count) {
    list.append(...items.slice(list.children.length, list.children.length + count).map((item) => draw(item)));
    const left = items.length - list.children.length;
    more.textContent = left <= step ? `Show the other ${number(left)}` : `Show more (${number(left)} left)`;
    more.hidden = left === 0;
  }
  add(first);
  return more;
}

// What is wider than the page scrolls by itself, also from the keyboard.
export const scrolling = (label, table) => element("div", { className: "scrolling", tabIndex: 0, role: "group", ariaLabel: plain(label) }, table);
export const headRow = (...names) => element("thead", {}, element("tr", {}, names.map((name) => element("th", { scope: "col" }, name))));
