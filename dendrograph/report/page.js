"use strict";
// Items are numbered by their place down the tree. A cluster is a row number, and its `spans` are
// where its stretches of places begin and end. Labels reach the page through textContent alone.

const PAGE = 200;
const RIVALS = 5;
const NAMED = 5;

function element(parent, tag, text = "") {
  const made = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  made.textContent = text;
  return made;
}

function shape(parent, tag, attributes) {
  const made = element(parent, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
}

const count = (number) => number.toLocaleString("en");
const brief = (number) => String(Number(number.toPrecision(3)));

function share(value, low, high) {
  if (value === null) return high === null ? "" : `below ${brief(high)}`;
  if (low !== null) return `~${brief(value)} [${brief(low)}, ${brief(high)}]`;
  return value > 0.999 && value < 1 ? ">0.999" : brief(value);
}

function* stretches(spans) {
  for (let i = 0; i < spans.length; i += 2) yield [spans[i], spans[i + 1]];
}

function* places(spans) {
  for (const [begin, end] of stretches(spans)) for (let at = begin; at < end; at++) yield at;
}

// Given whether each place is wanted, return a function that counts the wanted places in spans.
function counter(wanted) {
  const before = [0];
  for (const yes of wanted) before.push(before.at(-1) + Number(yes));
  return (spans) => spans.reduce((sum, end, i) => sum + (i % 2 ? before[end] : -before[end]), 0);
}

class Explorer {
  constructor(root) {
    this.find = (selector) => root.querySelector(selector);
    this.data = JSON.parse(this.find("script").textContent);
    this.size = this.data.spans.map(counter(this.data.labels.map(() => true)));
    this.order = this.data.spans.map((_, row) => row);
    this.hits = new Set();
    this.columns = this.makeColumns();
    for (const column of this.columns) {
      const head = element(this.find(".clusters thead tr"), "th");
      element(head, "button", column.name).onclick = () => this.sort(column, head);
    }
    this.find(".controls").oninput = () => this.filter();
    this.find(".more").onclick = () => this.addRows();
    this.find("svg").onclick = (event) => this.chooseFork(event);
    this.filter();
  }

  makeColumns() {
    const { columns, certain, status, heights, forks, labels, spans } = this.data;
    const plain = (name, key, text = key) => ({ name, key, text });
    const range = ([low, high]) =>
      high === null ? "" : [...new Set([brief(low ?? high), brief(high)])].join("–");
    return [
      ...columns.map(({ name, values }, i) =>
        plain(name, (row) => values[0][row] ?? -1, (row) => this.frequency(row, i))),
      plain("size", (row) => this.size[row], (row) => count(this.size[row])),
      certain && plain("certain", (row) => (certain[row] ? "yes" : "no")),
      status && plain("status", (row) => status[row]),
      plain("in tree", (row) => (row in forks ? "yes" : "no")),
      heights && plain("height", (row) => heights[row][1] ?? -1, (row) => range(heights[row])),
      plain("members", (row) => labels[spans[row][0]], (row) => this.members(row)),
    ].filter(Boolean);
  }

  frequency(row, column) {
    const [value, low, high] = this.data.columns[column].values.map((values) => values[row]);
    const doubtful = column === 0 && this.data.certain?.[row] === 0;
    return doubtful && value === 1 && low === null ? ">0.999" : share(value, low, high);
  }

  named(some, total = some.length) {
    const names = some.slice(0, NAMED).map((at) => this.data.labels[at]).join(", ");
    return total > NAMED ? `${names} and ${count(total - NAMED)} more` : names;
  }

  // A few members, those that the search found first.
  members(row) {
    const found = [], others = [];
    for (const at of places(this.data.spans[row])) {
      (this.hits.has(at) ? found : others).push(at);
      if ((this.hits.size ? found : others).length >= NAMED) break;
    }
    return this.named([...found, ...others], this.size[row]);
  }

  sort(column, head) {
    const sign = head.getAttribute("aria-sort") === "descending" ? 1 : -1;
    for (const other of head.parentNode.children) other.removeAttribute("aria-sort");
    head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const keys = this.size.map((_, row) => column.key(row));
    this.order.sort((a, b) => sign * ((keys[a] > keys[b]) - (keys[a] < keys[b])));
    this.filter();
  }

  // Keep the clusters that hold an item for each term: the one so named, or else any that has it.
  filter() {
    const labels = this.data.labels.map((label) => label.toLowerCase());
    const typed = this.find("[type=search]").value.normalize().toLowerCase().trim();
    const whole = labels.some((label) => label.includes(typed));
    const terms = (whole ? [typed] : typed.split(",")).map((term) => term.trim()).filter(Boolean);
    this.hits.clear();
    const counters = terms.map((term) => {
      const exact = labels.includes(term);
      const wanted = labels.map((label) => (exact ? label === term : label.includes(term)));
      wanted.forEach((yes, at) => yes && this.hits.add(at));
      return counter(wanted);
    });
    const inTree = this.find("[type=checkbox]").checked;
    this.listed = this.order.filter((row) =>
      (!inTree || row in this.data.forks) && counters.every((held) => held(this.data.spans[row])));
    this.find("output").textContent = `${count(this.listed.length)} of ${count(this.order.length)}`;
    this.find(".clusters tbody").replaceChildren();
    this.find(".scroll").scrollTop = 0;
    this.addRows();
  }

  addRows() {
    const body = this.find(".clusters tbody"), shown = body.children.length;
    for (const row of this.listed.slice(shown, shown + PAGE)) {
      const line = element(body, "tr");
      this.columns.forEach((column, i) => {
        const cell = element(line, "td", column.text(row));
        cell.classList.toggle("estimate", this.data.columns[i]?.values[1][row] != null);
      });
      line.tabIndex = 0;
      line.dataset.row = row;
      line.setAttribute("aria-selected", row === this.chosen);
      line.onclick = () => this.choose(row);
      line.onkeydown = (event) => event.key === "Enter" && this.choose(row);
    }
    this.find(".more").hidden = body.children.length >= this.listed.length;
  }

  chooseFork(event) {
    const toTree = this.find("svg").getScreenCTM().inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toTree);
    let nearest = null, least = 25;
    for (const [row, { point }] of Object.entries(this.data.forks)) {
      const distance = Math.hypot(point[0] - x, point[1] - y);
      if (distance < least) [nearest, least] = [Number(row), distance];
    }
    if (nearest !== null) this.choose(nearest, false);
  }

  choose(row, scroll = true) {
    const { labels, spans, forks, contrasts, columns, ids, collections, query } = this.data;
    this.chosen = row;
    for (const line of this.find(".clusters tbody").children) {
      line.setAttribute("aria-selected", Number(line.dataset.row) === row);
    }
    const scores = columns.map(({ name }, i) => [name, this.frequency(row, i)]);
    if (row in forks && this.data.certain) {
      scores.push(...contrasts.map((name, i) => [name, share(...forks[row].scores[i])]));
    }
    const known = scores.filter(([name, text], i) => text && (name !== "f_s" || i === 0));
    this.find(".chosen").hidden = false;
    this.find("h3").textContent =
      `${count(this.size[row])} items, ${row in forks ? "marked" : "not one branch"} in the tree`;
    this.find(".scores").textContent = known.map((pair) => pair.join(" = ")).join("; ");
    this.find(".members").textContent = [...places(spans[row])].map((at) => labels[at]).join(", ");
    // A backslash is written as its code, so that no name can end its string or start an escape.
    const list = (texts) => JSON.stringify(texts).replaceAll("\\\\", "\\u005C\\u005C");
    this.find("pre").textContent = query.replace(/\$(ids|collections)/g, (_, name) =>
      list(name === "ids" ? ids.map((side) => side[row]) : collections));
    this.showRivals(row);
    this.mark(row, scroll);
  }

  // Rivals overlap a cluster without nesting, so that no dendrogram holds both.
  showRivals(row) {
    const { labels, spans, columns, frequencies, rooted } = this.data;
    const own = new Set(places(spans[row]));
    const shared = counter(labels.map((_, at) => own.has(at)));
    const rivals = [];
    spans.forEach((theirs, other) => {
      const both = shared(theirs), either = own.size + this.size[other] - both;
      if (both && both < Math.min(own.size, this.size[other]) && (rooted || either < labels.length)) {
        const best = Math.max(...columns.slice(0, frequencies).map(({ values }) => values[0][other]));
        rivals.push({ other, best, likeness: both / either });
      }
    });
    rivals.sort((a, b) => b.best - a.best || b.likeness - a.likeness);
    this.find(".about-rivals").textContent = rivals.length
      ? `${count(rivals.length)} cannot be in one dendrogram with it` +
        (rivals.length > RIVALS ? ". The commonest:" : ":")
      : "No listed cluster conflicts with it.";
    const list = this.find(".rivals");
    list.replaceChildren();
    for (const { other } of rivals.slice(0, RIVALS)) {
      const theirs = new Set(places(spans[other]));
      const added = [...theirs].filter((at) => !own.has(at));
      const lost = [...own].filter((at) => !theirs.has(at));
      const values = columns.slice(0, frequencies).map((_, i) => this.frequency(other, i));
      const line = element(list, "li");
      element(line, "button", `f_s ${values.join(" / ")}`).onclick = () => this.choose(other);
      element(line, "span", `: adds ${this.named(added)}; lacks ${this.named(lost)}`);
    }
  }

  mark(row, scroll) {
    const svg = this.find("svg"), { width, height } = svg.viewBox.baseVal;
    const { places: top, spans, forks } = this.data;
    svg.replaceChildren();
    for (const [begin, end] of stretches(spans[row])) {
      shape(svg, "rect", { y: top[begin], width, height: Math.max(top[end] - top[begin], 1) });
    }
    const point = forks[row]?.point;
    if (point) shape(svg, "circle", { cx: point[0], cy: point[1], r: 5 });
    const pane = this.find(".tree"), y = point?.[1] ?? top[spans[row][0]];
    if (scroll) pane.scrollTop = (y / height) * svg.clientHeight - pane.clientHeight / 2;
  }
}

for (const root of document.querySelectorAll(".explorer")) new Explorer(root);
for (const link of document.querySelectorAll("a[download]")) {
  link.href = link.closest("figure").querySelector("img").src;
}
for (const button of document.querySelectorAll(".copy")) {
  button.onclick = () => {
    const text = button.parentNode.nextElementSibling;
    getSelection().selectAllChildren(text);
    navigator.clipboard?.writeText(text.innerText).catch(() => {}); // It stays selected to copy by hand.
  };
}
