// Draws the distributions, and puts a profile beside the source. Text goes in as text nodes only.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);

function add(parent, tag, attributes = {}, text = "") {
  const space = tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI;
  const child = parent.appendChild(document.createElementNS(space, tag));
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  child.textContent = text;
  return child;
}

// ---- Distributions: the first axis runs down, the second across, and a third through slices.

const SIDE = 168, MARGIN = 18, STRIP = 28, LABEL = 13;

function spans(axis, length) {
  if (!axis) return [{ start: 0, size: STRIP }];
  const first = axis.ranges[0][0], scale = length / (axis.ranges.at(-1)[1] - first + 1);
  return axis.ranges.map(([lo, hi]) => ({
    start: (lo - first) * scale, size: (hi - lo + 1) * scale, text: `${lo}:${hi}`,
  }));
}

function axisLabel(axis) {
  return `axis ${axis.axis}: ${axis.ranges[0][0]} to ${axis.ranges.at(-1)[1]}${axis.whole ? "" : " \u2026"}`;
}

function drawSlice(figure, tiles, slice) {
  const [first, second, third] = tiles.axes;
  const down = second ? first : null, across = second ?? first;
  const width = second ? SIDE : 3 * SIDE, height = second ? SIDE : STRIP;
  const rows = spans(down, height), columns = spans(across, width);
  const svg = add(figure, "svg", { width: width + MARGIN + 1, height: height + 2 * MARGIN, role: "img" });

  add(svg, "text", { x: MARGIN + width / 2, y: 12 }, axisLabel(across));
  if (down) add(svg, "text", { transform: `translate(11 ${MARGIN + height / 2}) rotate(-90)` }, axisLabel(down));
  if (third) {
    add(svg, "text", { x: MARGIN + width / 2, y: height + MARGIN + 14 },
      `axis ${third.axis}: ${third.ranges[slice].join(" to ")}`);
  }
  columns.forEach((column, c) => rows.forEach((row, r) => {
    const owner = tiles.owners[(slice * columns.length + c) * rows.length + r];
    const x = MARGIN + column.start, y = MARGIN + row.start;
    const fill = `hsl(${(205 + owner * 137.5) % 360} 65% ${78 - 7 * (owner % 3)}%)`;
    const tile = add(svg, "rect", { x, y, width: column.size, height: row.size, fill });

    add(tile, "title", {}, `rank ${owner}: (${[row.text, column.text].filter(Boolean).join(", ")})`);
    if (Math.min(row.size, column.size) >= LABEL) {
      add(svg, "text", { x: x + column.size / 2, y: y + row.size / 2, class: "owner" }, owner);
    }
  }));
}

function drawPictures() {
  const parent = document.getElementById("pictures");
  const choice = document.getElementById("ranks").selectedIndex;

  parent.replaceChildren(data.pictures.length ? "" : "No array is distributed.");
  data.pictures.forEach((picture, number) => {
    const arrays = data.arrays.filter((array) => array[2] === number);
    const tiles = picture[choice], figure = add(parent, "figure");
    const caption = add(figure, "figcaption", {}, `${arrays[0][1]}: ${arrays.map((array) => array[0]).join(", ")} `);

    if (!tiles || tiles.nominal) {
      add(caption, "small", {}, tiles ? "(sizes that only the run tells are guessed)" : "(only the run tells the tiles)");
    }
    for (let slice = 0; tiles && slice < (tiles.axes[2]?.ranges.length ?? 1); slice++) drawSlice(figure, tiles, slice);
  });
}

// ---- The profile

const COLUMNS = ["Share", "Computing (s)", "Waiting (s)", "Imbalance", "Messages", "Collectives", "Bytes", "Runs"];
const ROW = /^ *([\d.]+%) +(-?[\d.]+) +([\d.]+) +(\d+%) +(\d+) +(\d+) +(\d+) +(\d+) {2}(.+)$/gm;
const HOTTEST = 10;

function sourceRow(place) {
  const [, file, line] = /^(.*):(\d+)$/.exec(place) ?? [];
  return [...document.querySelectorAll(".source")].find((table) => table.dataset.file === file)?.rows[line - 1];
}

function annotate(row, [share, computing, waiting, imbalance, messages, collectives, bytes, runs]) {
  row.cells[0].textContent = share;
  row.cells[0].style.setProperty("--share", share);
  const note = add(row.cells[3], "div", { class: "note measured" });
  note.style.marginLeft = `${row.querySelector("code").textContent.search(/[^ ]|$/)}ch`;
  add(note, "p", {}, `${runs} run${runs === "1" ? "" : "s"}: ${computing} s computing, ${waiting} s waiting, imbalance ${imbalance}, ` +
    `${messages} messages, ${collectives} collectives, ${bytes} bytes`);
}

function showProfile(text) {
  const parent = document.getElementById("profile");
  const heading = [...text.matchAll(/^hpf profile: (.*)$/gm)].at(-1);

  document.querySelectorAll(".measured").forEach((note) => note.remove());
  document.querySelectorAll(".time").forEach((cell) => { cell.textContent = ""; cell.removeAttribute("style"); });
  parent.replaceChildren(heading ? "" : "That file holds no profile.");
  if (!heading) return;
  add(parent, "h2", {}, `Profile: ${heading[1]}`);

  const table = add(parent, "table", { class: "facts numbers" }), head = add(table, "tr");
  for (const name of [...COLUMNS, "Line"]) add(head, "th", {}, name);
  [...text.slice(heading.index).matchAll(ROW)].forEach((match, position) => {
    const values = match.slice(1, -1), place = match.at(-1), row = sourceRow(place);

    if (row) annotate(row, values);
    if (position >= HOTTEST) return;
    const entry = add(table, "tr");
    for (const value of values) add(entry, "td", {}, value);
    add(add(entry, "td"), row ? "a" : "span", row ? { href: `#${row.id}` } : {}, place);
  });
}

document.getElementById("ranks").addEventListener("change", drawPictures);
document.getElementById("profile-file").addEventListener("change", async (event) => {
  if (event.target.files.length) showProfile(await event.target.files[0].text());
});
drawPictures();
if (data.profile) showProfile(data.profile);
