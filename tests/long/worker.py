"""Cases run in a child process, so that a crash or a hang is a failure like any other."""

import importlib
import multiprocessing
import resource
import traceback
import warnings

import numpy as np

from tests.long.draws import Draw

CHECKS = {
    **dict.fromkeys(["products", "codes", "residuals", "closures", "verdicts"], "algebra"),
    **dict.fromkeys(["large", "formulas", "cuts", "fractions", "symbols"], "algebra"),
    **dict.fromkeys(["trees", "linkages", "similarities", "centres"], "clustering"),
    **dict.fromkeys(["text", "xlsx", "ods"], "readers"),
}
# A case may have to compile its kernels first, which reading a file never does.
SECONDS, READER_SECONDS, READER_BYTES = 180, 20, 3 << 30


class Worker:
    """Runs the checks of one module, and starts afresh after a crash."""

    def __init__(self, module):
        self.module, self.process = module, None

    def run(self, name, seed, case):
        """What went wrong in the case, or None."""
        if self.process is None:
            context = multiprocessing.get_context("spawn")
            self.pipe, theirs = context.Pipe()
            self.process = context.Process(target=_serve, args=(self.module, theirs), daemon=True)
            self.process.start()
            theirs.close()
        self.pipe.send((name, seed, case))
        seconds = READER_SECONDS if self.module == "readers" else SECONDS
        try:
            if self.pipe.poll(seconds):
                return self.pipe.recv()
            self.process.kill()
            fault = f"no answer in {seconds} s"
        except (EOFError, ConnectionError):
            fault = "the process died"
        ended, self.process = self.process, None
        ended.join()
        return f"{fault} (exit code {ended.exitcode})"


def _serve(module, pipe):
    checks = importlib.import_module(f"tests.long.{module}")
    warnings.filterwarnings("error", module="" if module == "readers" else "fuzzyrel")
    if module == "readers":
        resource.setrlimit(resource.RLIMIT_DATA, (READER_BYTES, READER_BYTES))
    while True:
        try:
            name, seed, case = pipe.recv()
        except EOFError:
            return
        draw = Draw(np.random.default_rng([seed, case, *name.encode()]))
        try:
            getattr(checks, name)(draw)
        except BaseException:  # A panic in a compiled extension is no Exception.
            pipe.send(f"drawn: {draw.choices}\n{traceback.format_exc()}")
        else:
            pipe.send(None)
