"""Reads the views' files, and insists on what their viewers do."""
import bisect
import collections
import json
import re

Arrow = collections.namedtuple("Arrow", "reason source cause target")
Line = collections.namedtuple("Line", "push issue completion tile thread core pc word origin text")


class Trace:
    """Tracks go by tile and name."""

    def __init__(self, document):
        phases = collections.defaultdict(list)
        for event in document["traceEvents"]:
            phases[event["ph"]].append(event)
        tiles = {each["pid"]: each["args"]["name"].removeprefix("tile ")
                 for each in phases["M"] if each["name"] == "process_name"}
        tracks = {each["tid"]: (tiles[each["pid"]], each["args"]["name"])
                  for each in phases["M"] if each["name"] == "thread_name"}
        self.slices = collections.defaultdict(list)
        for piece in phases["X"]:
            earlier = self.slices[tracks[piece["tid"]]]
            assert not earlier or earlier[-1]["ts"] + earlier[-1]["dur"] <= piece["ts"], piece
            earlier.append(piece)
        self.transfers = phases["b"]
        assert [each["id2"] for each in phases["b"]] == [each["id2"] for each in phases["e"]]
        self.arrows = []
        for start, end in zip(phases["s"], phases["f"], strict=True):
            assert start["id"] == end["id"] and start["ts"] < end["ts"]
            source, target = tracks[start["tid"]], tracks[end["tid"]]
            self.slice_around(target, end)
            self.arrows.append(Arrow(end["name"], source, self.slice_around(source, start), target))

    def slice_around(self, track, event):
        slices = self.slices[track]
        piece = slices[bisect.bisect(slices, event["ts"], key=lambda each: each["ts"]) - 1]
        assert piece["ts"] < event["ts"] < piece["ts"] + piece["dur"], (track, event)
        return piece


class Waveform:
    def __init__(self, text):
        header, body = text.split("$enddefinitions $end\n")
        self.reasons = {int(code, 16): name
                        for code, name in re.findall(r"^stall (\w+) (\w+)$", header, re.M)}
        scopes, names = [], {}
        for words in map(str.split, header.splitlines()):
            if words[0] == "$scope":
                scopes.append(words[2])
            elif words[0] == "$upscope":
                scopes.pop()
            elif words[0] == "$var":
                assert words[3] not in names
                names[words[3]] = ".".join([*scopes, words[4]])
        assert not scopes
        self.changes = {name: [] for name in names.values()}
        self.end = -1
        for line in body.splitlines():
            if line[0] == "#":
                assert int(line[1:]) > self.end
                self.end = int(line[1:])
            elif line[0] != "$":
                value, code = line[1:].split() if line[0] == "b" else (line[0], line[1:])
                self.changes[names[code]].append(
                    (self.end, None if value == "x" else int(value, 2)))

    def stalls(self, module):
        cycles = collections.Counter()
        changes = self.changes[f"{module}.stall"]
        for (start, code), (end, _) in zip(changes, [*changes[1:], (self.end, None)]):
            cycles[self.reasons[code]] += end - start
        return cycles


def read_log(text):
    rows = [line.split(maxsplit=9) for line in text.splitlines() if not line.startswith("#")]
    return [Line(*(None if cycle == "-" else int(cycle) for cycle in row[:3]), *row[3:])
            for row in rows]


def programs_in(records):
    return [record for record in records if isinstance(record, dict) and "program" in record]


def page_records(text):
    assert text.endswith("</html>\n")
    return json.loads(re.search(r'(?s)id="data">(.*?)</script>', text)[1])
