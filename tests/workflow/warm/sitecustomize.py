"""With this folder on PYTHONPATH, Snakemake and its jobs run in forks of `server.py`, which has done their imports."""

import json
import os
import socket
import sys

if sys.orig_argv[1:2] == ["-m"] and sys.orig_argv[2].startswith(("snakemake", "pipeline_steps.steps.")):
    server = socket.socket(socket.AF_UNIX)
    server.connect(os.environ["WARM_SERVER"])
    socket.send_fds(server, [b" "], [0, 1, 2])
    server.sendall(json.dumps([sys.orig_argv[2:], os.path.realpath("."), dict(os.environ)]).encode() + b"\n")
    os._exit(int(server.recv(16) or 1))
