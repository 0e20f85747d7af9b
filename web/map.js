// The map: a dot for each text, near those that are like it.
import { block, button, counted, element, hint, isolated, plain, section } from "./dom.js";
import { themeLink } from "./view.js";
import { metaLine, recordList, showWindow } from "./texts.js";

// Mid-tones that stand on both backgrounds, and differ in lightness as well as hue. Labels, not colours, name themes.
const COLOURS = ["#2f78b7", "#e69f00", "#1b9e77", "#cc6699", "#56b4e9", "#d55e00", "#8573d0", "#9c9c2f", "#52c7b8", "#a5683a", "#ee8f86", "#5c6f9c"];
const GREY = "#929aa5";
const FEWEST_POINTS = 20;
const MARGIN = 26;
const MOST_STRETCH = 1.7;
const MOST_ZOOM = 40;
const REACH = 12;
const MOST_LABELS = 36;
const GRID = 20;

// The middle of a theme's densest part, since its mean may lie between two islands.
function anchorOf({ x, y }, points, side) {
  const cells = Array.from({ length: GRID * GRID }, () => []);
  const along = (value) => Math.min(GRID - 1, Math.floor((GRID * value) / side));
  for (const point of points) cells[GRID * along(y[point]) + along(x[point])].push(point);
  const around = (cell) => [-GRID, 0, GRID].flatMap((down) => [-1, 0, 1].map((across) => cells[cell + down + across] ?? []));
  const weights = cells.map((own, cell) => (own.length === 0 ? 0 : around(cell).reduce((sum, other) => sum + other.length, own.length)));
  const near = around(weights.indexOf(Math.max(...weights))).flat();
  return [x, y].map((values) => near.map((point) => values[point]).sort((a, b) => a - b)[near.length >> 1]);
}

// How far above or below its anchor the nearer half of a theme's points lie.
const heightOf = ({ y }, { points, anchor }) => points.map((point) => Math.abs(y[point] - anchor[1])).sort((a, b) => a - b)[points.length >> 1];

// By theme, and last the unplaced: its points, colour, anchor and height.
function layersOf(question) {
  const { map } = question;
  const extent = [map.x, map.y].map((values) => values.reduce((most, value) => Math.max(most, value), 1));
  const layers = [...question.plainThemes, question.rest].map((theme) => {
    const top = Math.max(question.top.indexOf(theme), question.top.indexOf(theme.parent));
    return { theme, points: [], colour: top < 0 ? GREY : COLOURS[top % COLOURS.length] };
  });
  for (const [point, theme] of map.theme.entries()) layers.at(theme).points.push(point);
  for (const layer of layers.slice(0, -1).filter(({ points }) => points.length > 0)) {
    layer.anchor = anchorOf(map, layer.points, Math.max(...extent));
    layer.height = heightOf(map, layer);
  }
  return { extent, layers };
}

class TextMap {
  zoom = 1;
  centre = [0.5, 0.5];
  pointers = new Map();
  frame = 0;

  constructor(scope) {
    this.question = scope.question;
    const { map, records } = this.question;
    Object.assign(this, (this.question.drawing ??= layersOf(this.question)));
    const rowOf = (point) => (map.row[point] >= 0 ? map.row[point] : records.row[map.record[point]]);
    this.chosen = map.x.map((_, point) => !scope.isNarrowed || (rowOf(point) !== undefined && scope.chooses(rowOf(point))));
    this.canvas = element("canvas", { tabIndex: 0, role: "img", ariaLabel: "Map of the texts. Plus and minus zoom, and the arrows move." });
    this.tip = element("div", { className: "tip", hidden: true });
    this.labels = this.layers
      .filter((layer) => layer.anchor && layer.points.some((point) => this.chosen[point]))
      .sort((a, b) => b.points.length - a.points.length)
      .map((layer) => ({ layer, node: this.labelOf(layer) }));
    const control = (sign, ariaLabel, action) => Object.assign(button("button", action, sign), { ariaLabel });
    const controls = block("zoom", control("+", "Zoom in", () => this.zoomBy(1.6)), control("−", "Zoom out", () => this.zoomBy(1 / 1.6)), control("Fit", "Fit the whole map", () => this.zoomBy(0)));
    this.node = block("map", this.canvas, controls, this.labels.map(({ node }) => node), this.tip);
    this.listen();
    this.observer = new ResizeObserver(() => this.draw());
    this.observer.observe(this.canvas);
  }

  labelOf(layer) {
    const node = themeLink(layer.theme, "label", isolated(layer.theme.name));
    node.dir = this.question.direction;
    node.style.setProperty("--colour", layer.colour);
    const light = (lit) => () => {
      this.lit = lit;
      this.redraw();
    };
    return Object.assign(node, { onpointerenter: light(layer), onfocus: light(layer), onpointerleave: light(null), onblur: light(null) });
  }

  listen() {
    const { canvas, pointers } = this;
    const spread = () => Math.hypot(...[0, 1].map((axis) => [...pointers.values()].reduce((a, b) => b[axis] - a, 0)));
    canvas.onpointerdown = (event) => {
      pointers.set(event.pointerId, [event.offsetX, event.offsetY]);
      canvas.setPointerCapture(event.pointerId);
      this.dragged = 0;
    };
    canvas.onpointermove = (event) => {
      const [last, now] = [pointers.get(event.pointerId), [event.offsetX, event.offsetY]];
      if (!last) return this.showTip(now);
      const before = spread();
      pointers.set(event.pointerId, now);
      this.dragged += Math.hypot(now[0] - last[0], now[1] - last[1]);
      return pointers.size === 2 ? this.zoomBy(spread() / (before || 1), now) : this.moveBy([last[0] - now[0], last[1] - now[1]]);
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
    canvas.onpointerleave = () => (this.tip.hidden = true);
    canvas.onclick = (event) => {
      const record = this.question.map.record[this.nearest([event.offsetX, event.offsetY])];
      if (this.dragged < 5 && this.question.records.text[record]) showWindow("A text on the map", recordList(this.question, [record]));
    };
    // A plain wheel scrolls the page until the map has been chosen.
    canvas.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey && document.activeElement !== canvas) return;
      event.preventDefault();
      this.zoomBy(Math.exp(-Math.max(-60, Math.min(60, event.deltaY)) / 200), [event.offsetX, event.offsetY]);
    };
    canvas.onkeydown = (event) => {
      const step = { ArrowLeft: [-60, 0], ArrowRight: [60, 0], ArrowUp: [0, -60], ArrowDown: [0, 60] }[event.key];
      const factor = { "+": 1.6, "=": 1.6, "-": 1 / 1.6, 0: 0 }[event.key];
      if (event.ctrlKey || event.metaKey || event.altKey || (!step && factor === undefined)) return;
      event.preventDefault();
      if (step) this.moveBy(step);
      else this.zoomBy(factor);
    };
  }

  // By axis: the pixels of the whole map, and the functions from a coordinate to a pixel.
  project() {
    this.size = [this.canvas.clientWidth, this.canvas.clientHeight];
    const fits = this.size.map((pixels, axis) => (pixels - 2 * MARGIN) / this.extent[axis]);
    this.lengths = fits.map((fit, axis) => this.zoom * this.extent[axis] * Math.min(fit, MOST_STRETCH * Math.min(...fits)));
    return this.lengths.map((length, axis) => {
      const [factor, offset] = [length / this.extent[axis], this.size[axis] / 2 - this.centre[axis] * length];
      return (value) => offset + factor * value;
    });
  }

  moveBy(pixels) {
    this.project();
    const slack = 0.5 - 0.5 / this.zoom;
    this.centre = this.centre.map((value, axis) => Math.max(0.5 - slack, Math.min(0.5 + slack, value + pixels[axis] / this.lengths[axis])));
    this.node.classList.toggle("zoomed", this.zoom > 1);
    this.tip.hidden = true;
    this.redraw();
  }

  // The pixel `fixed` keeps its place.
  zoomBy(factor, fixed = this.size.map((pixels) => pixels / 2)) {
    const before = this.zoom;
    this.zoom = Math.max(1, Math.min(MOST_ZOOM, before * factor));
    this.moveBy(fixed.map((pixel, axis) => (pixel - this.size[axis] / 2) * (this.zoom / before - 1)));
  }

  nearest([atX, atY]) {
    const { x, y } = this.question.map;
    const [across, down] = this.project();
    let [best, least] = [-1, REACH ** 2];
    for (let point = 0; point < x.length; point++) {
      const square = (across(x[point]) - atX) ** 2 + (down(y[point]) - atY) ** 2;
      if (square < least && this.chosen[point]) [best, least] = [point, square];
    }
    return best;
  }

  showTip(at) {
    const { map, records } = this.question;
    const point = this.nearest(at);
    this.tip.hidden = point < 0;
    if (point < 0) return;
    const text = plain(records.text[map.record[point]] ?? "");
    const words = text && element("p", { className: "text", dir: "auto" }, text.length > 220 ? `${text.slice(0, 200)}…` : text);
    this.tip.replaceChildren(words, metaLine("p", [this.layers.at(map.theme[point]).theme.name]));
    const [left, top] = [this.tip.offsetWidth, this.tip.offsetHeight].map((length, axis) => Math.max(0, at[axis] + 14 + length < this.size[axis] ? at[axis] + 14 : at[axis] - 14 - length));
    Object.assign(this.tip.style, { left: `${left}px`, top: `${top}px` });
  }

  redraw() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.draw());
  }

  draw() {
    const [across, down] = this.project();
    const [width, height] = this.size;
    if (width === 0) return;
    const { x, y } = this.question.map;
    const pixels = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
    if (pixels.width !== this.canvas.width || pixels.height !== this.canvas.height) Object.assign(this.canvas, pixels);
    const pen = this.canvas.getContext("2d");
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, width, height);
    const radius = Math.max(0.9, Math.min(4.5, 0.16 * Math.sqrt((width * height * this.zoom) / x.length)));
    for (const isBright of [false, true]) {
      for (const layer of this.layers.toReversed()) {
        pen.fillStyle = isBright ? layer.colour : GREY;
        pen.globalAlpha = !isBright ? 0.16 : layer.anchor ? 0.8 : 0.45;
        for (const point of layer.points) {
          const [left, top] = [across(x[point]), down(y[point])];
          if (left < -5 || top < -5 || left > width + 5 || top > height + 5) continue;
          if ((this.chosen[point] && (!this.lit || this.lit === layer)) !== isBright) continue;
          // Squares are far quicker, and this small they look the same.
          if (radius < 1.8) {
            pen.fillRect(left - radius, top - radius, 2 * radius, 2 * radius);
          } else {
            pen.beginPath();
            pen.arc(left, top, radius, 0, 2 * Math.PI);
            pen.fill();
          }
        }
      }
    }
    this.placeLabels(across, down);
  }

  // The largest themes choose first; a label that finds no free place waits for a closer zoom.
  placeLabels(across, down) {
    const [width, height] = this.size;
    if (this.measuredAt !== width) for (const label of this.labels) label.box = [label.node.offsetWidth, label.node.offsetHeight];
    this.measuredAt = width;
    const taken = [[width - 60, 0, 60, 130]];
    const most = Math.min(MOST_LABELS, (width * height) / 14_000);
    for (const { layer, node, box } of this.labels) {
      const [atX, atY] = [across(layer.anchor[0]), down(layer.anchor[1])];
      const left = Math.max(2, Math.min(width - box[0] - 2, atX - box[0] / 2));
      const isFree = (top) => top >= 0 && top + box[1] <= height && taken.every(([x, y, w, h]) => left > x + w + 6 || x > left + box[0] + 6 || top > y + h + 3 || y > top + box[1] + 3);
      const isInView = atX >= 0 && atX <= width && atY >= 0 && atY <= height && taken.length <= most;
      // A label stands beside a theme that it would hide.
      const isSmall = layer.points.length < 60 || down(layer.height) - down(0) < box[1] / 2;
      const rows = isSmall ? [-1.5, 0.5, -0.5] : [-0.5, -1.3, 0.3];
      const top = isInView ? rows.map((shift) => atY + shift * box[1]).find(isFree) : undefined;
      node.classList.toggle("placed", top !== undefined);
      if (top === undefined) continue;
      taken.push([left, top, ...box]);
      node.style.translate = `${Math.round(left)}px ${Math.round(top)}px`;
    }
  }
}

let shownMap = null;

// Printing lays the page out anew without running scripts, so the map takes the paper's size beforehand.
for (const event of ["beforeprint", "afterprint"]) {
  addEventListener(event, () => {
    shownMap?.node.classList.toggle("printed", event === "beforeprint");
    shownMap?.draw();
  });
}

export function mapSection(scope) {
  const { question } = scope;
  const points = question.map.x.length;
  if (points < FEWEST_POINTS) return null;
  const chosen = scope.isNarrowed ? " Those that you chose are in colour." : "";
  const explanation = `${counted(points, "different text")}, each a dot near those that are like it; long distances mean little.${chosen} Point at a dot to read it, and zoom in for more names.`;
  shownMap?.observer.disconnect();
  shownMap = new TextMap(scope);
  return section("map", "A map of the texts", hint(explanation), shownMap.node);
}
