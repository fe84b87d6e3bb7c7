// The stall breakdown, the grid, the findings and the source lines, and what ties them together.

const run = readRun(JSON.parse(byId("data").textContent));
const timeline = new Timeline(run, byId("timeline"));

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function setOptions(id, texts) {
  byId(id).replaceChildren(...texts.map((text) => new Option(text)));
}

const program = () => run.programs[byId("program").selectedIndex];
const accountedTiles = () => program()?.stalls?.tiles ?? [];
const accountsOf = (name) => accountedTiles().find(({ tile }) => tile.join() === name);
const sharesOf = ({ busy, stalls }) => [["busy", busy], ...Object.entries(stalls)].filter(([, cycles]) => cycles > 0);
const totalOf = (part) => sharesOf(part).reduce((sum, [, cycles]) => sum + cycles, 0);
const isAbsent = (reason) => ["idle", "reset", "finished"].includes(reason);
const tookPart = (part) => sharesOf(part).some(([reason]) => !isAbsent(reason));
const percent = (cycles, total) => `${((100 * cycles) / total).toFixed(1)}%`;

function barOf(part, total) {
  const shares = sharesOf(part).sort(([one], [other]) => isAbsent(one) - isAbsent(other));
  return element("div", "bar", ...shares.map(([reason, cycles]) => {
    const piece = element("span", "", cycles / total > reason.length * 0.015 ? reason : "");
    piece.style.cssText = `width: ${(100 * cycles) / total}%; background: ${colourOfReason(reason)}`;
    piece.onmousemove = (event) => showTooltip(event, [
      `${part.part}: ${reason}`,
      `${counted(cycles)} cycles, ${percent(cycles, totalOf(part))}`,
      ...(reason === "busy" ? [] : [`waits for ${run.reasons[reason]}`]),
    ]);
    piece.onmouseleave = (event) => showTooltip(event, []);
    return piece;
  }));
}

function fillTable(id, headings, rows) {
  const cell = (value) => element("td", /^[\d,.%]+$/.test(value) ? "number" : "", value);
  byId(id).replaceChildren(
    element("tr", "", ...headings.map((heading) => element("th", "", heading))),
    ...rows.map((row) => element("tr", "", ...row.map(cell))));
}

function showBreakdown() {
  const accounts = accountsOf(byId("tile").value);
  const { parts = [], cycles } = accounts?.zones[byId("zone").selectedIndex - 1] ?? accounts ?? {};
  fillTable("breakdown", ["Part", "Busy", "Cycles", "Longest stall"], parts.filter(tookPart).map((part) => {
    const longest = Object.entries(part.stalls).find(([reason]) => !isAbsent(reason));
    return [part.part, percent(part.busy, cycles), barOf(part, cycles),
            longest ? `${longest[0]} ${percent(longest[1], cycles)}` : ""];
  }));
}

function gridCell(kind, name) {
  const accounts = accountsOf(name);
  if (!accounts) return element("div", kind, kind === "dram" ? "D" : "");
  const { busy } = accounts.parts.find(({ part }) => part === byId("grid-part").value);
  const share = busy / accounts.cycles;
  const cell = element("button", name === byId("tile").value ? "tensix chosen" : "tensix", String(Math.round(100 * share)));
  cell.style.background = `hsl(152 50% ${90 - 48 * share}%)`;
  cell.title = `tile ${name}`;
  cell.onclick = () => showTile(name);
  return cell;
}

function showGrid() {
  const { columns, kinds } = run.grid;
  const number = (value) => element("div", "", String(value));
  byId("grid").style.gridTemplateColumns = `repeat(${columns + 1}, 21px)`;
  byId("grid").replaceChildren(
    number(""),
    ...Array.from({ length: columns }, (_, x) => number(x)),
    ...kinds.flatMap((kind, index) => {
      const [x, y] = [index % columns, Math.floor(index / columns)];
      return [...(x === 0 ? [number(y)] : []), gridCell(kind, `${x},${y}`)];
    }));
}

function showLines() {
  const lines = (program()?.stalls?.lines ?? []).filter((line) => line.source || line.function || line.pc !== null);
  lines.sort((one, other) => totalOf(other) - totalOf(one));
  fillTable("lines", ["Part", "Cycles", "", "Line", "Waits on"], lines.slice(0, 30).map((line) => [
    line.part, counted(totalOf(line)), barOf(line, totalOf(lines[0])),
    line.source ?? line.function ?? `pc 0x${line.pc.toString(16)}`, line.waits_on ?? ""]));
}

function showFindings() {
  const findings = run.programs.flatMap(({ program: name, remarks }) => remarks.map(({ error, text }) =>
    element("pre", error ? "error" : "", run.programs.length > 1 ? `In ${name}:\n${text}` : text)));
  byId("findings").replaceChildren(...(findings.length > 0 ? findings : ["None. Races are looked for only when the checker is on."]));
  return findings.length;
}

function showLimits() {
  const cuts = [
    run.is_cut && `The timeline stops at cycle ${counted(run.timeline_end)}: choose fewer tiles or later cycles to see the rest.`,
    run.tiles_left_out && `Only ${run.tiles.size} tiles have a timeline, unless you choose the tiles.`,
    run.programs_left_out > 0 && `The stalls of ${counted(run.programs_left_out)} programs are left out.`,
  ].filter(Boolean);
  byId("limits").append(
    element("span", "warning", cuts.map((cut) => `${cut} `).join("")),
    `A page holds about ${counted(run.most_slices)} slices, and the stalls of ${run.most_programs} programs. ` +
    "Stalls cover whole programs, on every tile.");
}

function showTile(name) {
  byId("tile").value = name;
  const zones = accountsOf(name)?.zones ?? [];
  setOptions("zone", [`All of tile ${name}`, ...zones.map((zone) => `${zone.name} on ${zone.core}, ×${zone.count}`)]);
  timeline.showTile(name);
  showBreakdown();
  showGrid();
}

function showProgram() {
  const { program: name = "tensim", start = 0, end = 0, stalls } = program() ?? {};
  const findings = showFindings();
  document.title = byId("title").textContent = name;
  byId("facts").replaceChildren(`${run.chip}, ${counted(end - start)} cycles, `,
    element("span", findings > 0 ? "warning" : "", `${findings} finding${findings === 1 ? "" : "s"}`));
  byId("bottleneck").textContent = [stalls?.bottleneck?.sentence, stalls?.limit?.sentence].filter(Boolean).join("\n");
  const tiles = [...new Set([...accountedTiles().map(({ tile }) => tile.join()), ...run.tiles.keys()])];
  byId("tile").replaceChildren(...tiles.map((tile) => new Option(`tile ${tile}${run.tiles.has(tile) ? "" : " (no timeline)"}`, tile)));
  const parts = accountedTiles()[0]?.parts.map(({ part }) => part) ?? [];
  setOptions("grid-part", parts);
  if (parts.includes(stalls?.bottleneck?.part)) byId("grid-part").value = stalls.bottleneck.part;
  timeline.showRange(start, Math.max(end, start + 1));
  showTile([stalls?.bottleneck?.tile?.join(), ...tiles].find((tile) => run.tiles.has(tile)) ?? tiles[0] ?? "");
  showLines();
}

setOptions("program", run.programs.map(({ program: name, start }) => `${name}, from cycle ${counted(start)}`));
byId("program").hidden = run.programs.length < 2;
byId("program").onchange = showProgram;
byId("tile").onchange = (event) => showTile(event.target.value);
byId("zone").onchange = showBreakdown;
byId("grid-part").onchange = showGrid;
byId("arrows").onchange = () => timeline.draw();
byId("zoom-in").onclick = () => timeline.zoom(0.5);
byId("zoom-out").onclick = () => timeline.zoom(2);
byId("zoom-fit").onclick = () => timeline.showRange(run.first, run.timeline_end);
showLimits();
showProgram();
