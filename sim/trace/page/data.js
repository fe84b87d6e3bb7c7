// Reads the list that page.cpp writes. Whatever comes from it goes into the page as text only.

function readRun(records) {
  const run = { ...records[0], ...records.at(-1), tiles: new Map(), programs: [] };
  const labels = [];
  const laneAt = (x, y, lane) => {
    const name = `${x},${y}`;
    if (!run.tiles.has(name)) run.tiles.set(name, run.lanes.map(() => ({ slices: [], transfers: [] })));
    return run.tiles.get(name)[lane];
  };
  for (const record of records) {
    if (Array.isArray(record)) {
      const [x, y, lane, start, cycles, label, fromX, fromY, fromLane, at] = record;
      const cause = at === undefined ? null : { tile: `${fromX},${fromY}`, lane: fromLane, at };
      laneAt(x, y, lane).slices.push({ start, end: start + cycles, label: labels[label], cause });
    } else if (record.label) {
      labels.push({ ...record.label, colour: colourOfLabel(record.label) });
    } else if (record.transfer) {
      const [x, y, lane, start, end] = record.transfer;
      laneAt(x, y, lane).transfers.push({ start, end, name: record.name, ...record.args });
    } else if ("program" in record) {
      run.programs.push(record);
    }
  }
  return run;
}

// The first rule that fits.
const REASON_COLOURS = [
  [/^busy$/, "#4db887"],
  [/^(idle|reset|finished)$/, "#eceff2"],
  [/^latency$/, "#c5ccd4"],
  [/^poll_noc/, "#c79be0"],
  [/^poll_buffer/, "#f08f86"],
  [/semaphore|mutex/, "#ee8fb8"],
  [/^src/, "#f5a962"],
  [/^poll|mailbox|pc_buffer/, "#d9a79a"],
  [/_drain$|_room$|^fifo_full$/, "#e3c9a3"],
  [/./, "#f2d865"],
];
const DEST_COLOURS = { matrix: "#7fb0ec", vector: "#6fcfd6", packer: "#b0a4ee" };

function colourOfReason(reason) {
  return REASON_COLOURS.find(([pattern]) => pattern.test(reason))[1];
}

function colourOfLabel({ cat, name }) {
  if (cat === "busy" || cat === "stall") return colourOfReason(cat === "busy" ? cat : name);
  return (cat === "dest" && DEST_COLOURS[name]) || "#a9c9f2";
}

// The index of the first slice that ends after `cycle`.
function firstAfter(slices, cycle) {
  let [low, high] = [0, slices.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (slices[middle].end > cycle) high = middle;
    else low = middle + 1;
  }
  return low;
}

function sliceAt(slices, cycle) {
  const slice = slices[firstAfter(slices, cycle)];
  return slice && slice.start <= cycle ? slice : null;
}

const byId = (id) => document.getElementById(id);
const counted = (number) => number.toLocaleString("en-US");

function showTooltip(event, lines) {
  const tooltip = byId("tooltip");
  tooltip.hidden = lines.length === 0;
  tooltip.textContent = lines.join("\n");
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const below = event.clientY + 16;
  tooltip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - width - 24))}px`;
  tooltip.style.top = `${below + height < innerHeight ? below : event.clientY - height - 10}px`;
}
