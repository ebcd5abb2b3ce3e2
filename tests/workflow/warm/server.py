"""Runs each module that `sitecustomize.py` sends in a fork of this process.

A tiny run's job works for a fraction of a second, after five seconds of importing libraries. faithsum's own code is
not imported here, so each job reads it from its own checkout. The tests that go through Slurm start real processes.
"""

import gc
import importlib
import json
import os
import runpy
import signal
import socket
import socketserver
import sys
import threading
import traceback

LIBRARIES = [
    *("snakemake.cli", "snakemake.workflow", "spacy", "accelerate", "pyarrow.parquet", "scipy.stats", "rich.progress"),
    *(f"transformers.models.{name}.modeling_{name}" for name in ("auto", "bart", "t5", "roberta")),
    "transformers.models.auto.tokenization_auto",
]


class Job(socketserver.StreamRequestHandler):
    def handle(self):
        for number, stream in enumerate(socket.recv_fds(self.request, 1, 3)[1]):
            os.dup2(stream, number)
            os.close(stream)
        sys.argv, folder, environment = json.loads(self.rfile.readline())
        sys.orig_argv = [sys.executable, "-m", *sys.argv]
        os.environ.clear()
        os.environ.update(environment)
        os.chdir(folder)
        sys.path[0] = folder
        os.setsid()
        threading.Thread(target=self.die_with_caller, daemon=True).start()
        status = run(sys.argv[0])
        sys.stdout.flush()
        sys.stderr.flush()
        self.wfile.write(b"%d" % status)

    def die_with_caller(self):
        self.request.recv(1)
        os.killpg(0, signal.SIGKILL)


def run(module):
    try:
        runpy.run_module(module, run_name="__main__", alter_sys=True)
    except SystemExit as stop:
        return stop.code or 0
    except BaseException:
        traceback.print_exc()
        return 1
    return 0


class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    pass


if __name__ == "__main__":
    for library in LIBRARIES:
        importlib.import_module(library)
    gc.freeze()
    server = Server(sys.argv[1], Job)
    print("ready", flush=True)
    server.serve_forever()
