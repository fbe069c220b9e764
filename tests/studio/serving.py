import http.client
import re
import subprocess
import sys
from urllib.parse import urlsplit

HURRIED = """import runpy, balance.studio.studies as studies
studies.QUICK_MINUTES = studies.TEACHING_MINUTES = {}
runpy.run_module("balance", run_name="__main__")"""


class Served:
    """`balance studio`, as a process in the current folder."""

    def __init__(self, python=sys.executable, minutes=None):
        """With `minutes`, that is how long a quick study and an unasked teaching take."""
        start = ["-c", HURRIED.format(minutes)] if minutes else ["-m", "balance"]
        command = [python, *start, "studio", "--no-browser"]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        self.address = next(
            m[0] for line in self.process.stdout if (m := re.search(r"http\S+", line))
        )
        self.port, self.query = urlsplit(self.address).port, urlsplit(self.address).query

    def request(self, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()

    def stop(self):
        """Returns the rest of what it printed."""
        self.process.terminate()
        return "" if self.process.stdout.closed else self.process.communicate(timeout=60)[0]


def change(path, old, new):
    text = path.read_text()
    assert text.count(old) == 1
    path.write_text(text.replace(old, new))
