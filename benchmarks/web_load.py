"""Eight clients of the search API at once for a minute, against one."""

import itertools
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pandas as pd
from figures import ESBENCH, SETS, met, publish, ready


def load(address, bodies, clients, duration):
    end = time.perf_counter() + duration

    def client(number):
        with httpx.Client(base_url=address, timeout=120) as web:
            waiting = itertools.takewhile(
                lambda _: time.perf_counter() < end, itertools.cycle(bodies[number:] + bodies[:number])
            )
            return [web.post("/api/search", json=body).status_code for body in waiting]

    with ThreadPoolExecutor(clients) as pool:
        statuses = [status for each in pool.map(client, range(clients)) for status in each]
    return len(statuses) / (time.perf_counter() - end + duration), sum(status != 200 for status in statuses)


def main():
    index = ready("zh citations")
    cases = pd.read_parquet(SETS["zh citations"][2]).head(20).itertuples()
    bodies = [{"claims": c.claims, "before": str(pd.Timestamp(str(c.apdt)).date()), "index": index.name} for c in cases]
    server = subprocess.Popen([ESBENCH, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True)
    try:
        address = re.search(r"http://\S+", server.stdout.readline())[0]
        load(address, bodies, 1, 10)
        (one, lone_errors), (eight, errors) = load(address, bodies, 1, 20), load(address, bodies, 8, 60)
    finally:
        server.terminate()
    row = [f"{one:.1f}", f"{eight:.1f}", f"{eight / one:.2f}", errors + lone_errors, met(eight >= one and not errors)]
    publish("web_load", ["One client, searches a second", "Eight clients", "Ratio", "Errors", "Met"], [row], timed=True)


if __name__ == "__main__":
    main()
