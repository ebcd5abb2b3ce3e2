"""The workflow's steps and the library behind them."""

import os

# oneDNN keeps a kernel for each of the last 1,024 shapes. Every batch has new ones, so that takes gigabytes.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "96")
os.environ.setdefault("LRU_CACHE_CAPACITY", "96")
