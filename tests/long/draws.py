"""The random choices of one case, and the constants that it moves."""

from unittest import mock


def override(module, **constants):
    """Set constants until the case ends. A name that the module lacks is an `AttributeError`."""
    mock.patch.multiple(module, **constants).start()


class Draw:
    """A generator that keeps its named choices for the report of a failure."""

    def __init__(self, rng):
        self.rng, self.choices = rng, {}

    def one_of(self, options, name=None):
        options = list(options)
        choice = options[self.below(len(options))]
        if name:
            self.choices[name] = choice
        return choice

    def below(self, stop):
        return int(self.rng.integers(stop))

    def chance(self, share):
        return self.rng.random() < share
