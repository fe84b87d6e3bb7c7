"""Runs jobs under the real GDB, or a bare client of its protocol."""
import atexit
import re
import shlex
import socket
import subprocess
import tempfile
from pathlib import Path

from harness import TENSIM, JobTest

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
EXAMPLE = str(EXAMPLES / "debugging/job.yaml")
CACHE = tempfile.TemporaryDirectory()  # All these tests share their kernel builds.
atexit.register(CACHE.cleanup)


def line_of(text):
    """In the example's compute kernel."""
    lines = (EXAMPLES / "debugging/compute.cpp").read_text().splitlines()
    return next(f"compute.cpp:{number}" for number, line in enumerate(lines, 1) if text in line)


def rows_in(text):
    """The numbers of lines such as '  3: 1 2.5' or '  4..7: 0 0'."""
    rows = []
    for first, last, cells in re.findall(r"^ +(\d+)(?:\.\.(\d+))?: ([-+\de. ]+)$", text, re.M):
        rows += [[float(cell) for cell in cells.split()]] * (int(last or first) - int(first) + 1)
    return rows


class DebuggingTest(JobTest):
    def setUp(self):
        super().setUp()
        self.environment["XDG_CACHE_HOME"] = CACHE.name

    def serve(self, job, *flags):
        """Returns the command that tensim asks for."""
        self.server = subprocess.Popen(
            [TENSIM, "run", job, "--gdb", "0", *flags], cwd=self.folder, env=self.environment,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.addCleanup(self.server.__exit__, None, None, None)
        self.addCleanup(self.server.kill)
        before = ""
        while "target remote" not in (line := self.server.stderr.readline()):
            self.assertNotEqual(line, "", before)
            before += line
        return shlex.split(line)

    def wait(self, status):
        self.output, self.errors = self.server.communicate(timeout=120)
        self.assertEqual(self.server.returncode, status, self.output + self.errors)

    def gdb(self, job, commands, *flags, status=0):
        """Returns what GDB prints for each command."""
        arguments = [*self.serve(job, *flags), "-nx", "-batch"]
        for command in commands:
            arguments += ["-ex", r"echo @@\n", "-ex", command]
        result = subprocess.run(
            arguments, cwd=self.folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, text=True, timeout=120, check=False)
        self.assertNotIn("internal-error", result.stdout)
        self.wait(status)
        return result.stdout.split("@@\n")[1:]

    def converse(self, job, script, *flags, status=0):
        """Each step is a command, or a command and a pattern for its answer."""
        steps = [(step, "") if isinstance(step, str) else step for step in script]
        answers = self.gdb(job, [command for command, _ in steps], *flags, status=status)
        self.assertEqual(len(answers), len(steps))
        story = ""
        for (command, pattern), answer in zip(steps, answers):
            story += f"(gdb) {command}\n{answer}"
            self.assertIsNotNone(re.search(pattern, answer, re.S), f"{pattern} in\n{story}")
        return answers

    def connect(self, job, *flags):
        port = int(self.serve(job, *flags)[-1].rsplit(":", 1)[1])
        client = Client(port)
        self.addCleanup(client.socket.close)
        return client


class Client:
    def __init__(self, port):
        self.port = port
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=120)

    def send(self, payload):
        self.socket.sendall(f"${payload}#{sum(payload.encode()) % 256:02x}".encode())

    def take(self, count=1):
        data = self.socket.recv(count, socket.MSG_WAITALL)
        assert data, "the connection has been closed"
        return data.decode()

    def receive(self):
        text = ""
        while not re.search(r"#..\Z", text):
            text += self.take()
        return text[text.index("$") + 1:-3]

    def ask(self, payload):
        self.send(payload)
        return self.receive()
