"""Products and closures of dense floats: on NumPy or on kernels, by formula or by generator.

Where T(x, y) is f⁻¹(f(x) + f(y)), the largest T is at the least sum, so the powers and logarithms
of f are paid for n² times and not n³.
"""

import numpy as np

from fuzzyrel.connectives import LENGTHS, MIN, Connective, Semiring
from fuzzyrel.degrees import FLOAT32, FLOAT64, Array, degree_type_of
from fuzzyrel.kernels.arrays import layout
from fuzzyrel.kernels.codegen.program import can_record
from fuzzyrel.kernels.runtime.compiler import worth_compiling
from fuzzyrel.kernels.runtime.threads import in_bands
from fuzzyrel.storage.dense import generic

# From this many triples on, a generator saves more than the way there and back costs.
GENERATOR_TRIPLES = 50_000
# A product of a few rows or columns reads each entry about once, as packing it would.
THIN = 2


def product(a: Array, b: Array, connective: Connective) -> Array:
    if a.dtype == np.float32 and connective.needs_float64:
        return connective.narrowed(product(a.astype(float), b.astype(float), connective))
    triples = a.size * b.shape[1]
    if _has_generator(connective, triples) and min(*a.shape, b.shape[1]) > THIN:
        # Beside 0 and 1 every t-norm is min, which unlike the generator rounds nothing.
        if _is_crisp(a) or _is_crisp(b):
            return product(a, b, MIN.conjunction)
        left = _lengths(a, connective)
        right = left if a is b else _lengths(b, connective)
        if left is not None and right is not None:
            out = _product(left, right, LENGTHS)
            doubtful = _to_degrees(out, connective)
            if doubtful.any():
                out[doubtful] = _product(a[doubtful], b, connective)
            return out
    return _product(a, b, connective)


def _product(a: Array, b: Array, semiring: Semiring) -> Array:
    # Only libraries' logarithms and users' functions may round differently in a kernel.
    job = (semiring, a.dtype) if semiring.compiles_to_same_bits else None
    if min(len(a), b.shape[1]) > THIN and _on_kernels(semiring, a.size * b.shape[1], job):
        from fuzzyrel.kernels.products import dense as products

        return products.product(a, b, semiring)
    return generic.product(degree_type_of(a), a, b, semiring)


def closure(a: Array, connective: Connective) -> Array:
    if connective.is_order_only:
        if not _on_kernels(connective, a.size * len(a), ("closure", a.dtype)):
            return generic.closure(degree_type_of(a), a, connective)
        from fuzzyrel.kernels.graphs import reachability

        return reachability.closure(a)
    if a.dtype == np.float32:  # Its rounding would add up along a path.
        return FLOAT32.convert(closure(a.astype(float), connective))
    given = _lengths(a, connective) if _has_generator(connective, a.size * len(a)) else None
    if given is not None:
        out = _closure(given, LENGTHS)
        unbeaten = out == given
        if not _to_degrees(out, connective).any():
            # The way back rounds, which must neither move nor lower a degree that was given.
            np.copyto(out, a, where=unbeaten)
            return np.maximum(out, a, out=out)
    return _closure(a, connective)


def _closure(a: Array, semiring: Semiring) -> Array:
    if not _on_kernels(semiring, a.size * len(a), None):
        return generic.closure(FLOAT64, a, semiring)
    from fuzzyrel.kernels.products import dense as products

    out = products.closure(a, semiring)
    if layout.is_symmetric(a):  # Blocks round a path and its reverse in different orders.
        getattr(np, semiring.join)(out, layout.c_ordered(out.T), out=out)
    return out


def _is_crisp(a: Array) -> bool:
    return all(((part == 0) | (part == 1)).all() for part in (a[:1], a))


def _on_kernels(semiring: Semiring, triples: int, job: object) -> bool:
    return worth_compiling(1e-9 * triples * semiring.cost, job) and can_record(semiring)


def _has_generator(connective: Connective, triples: int) -> bool:
    return connective.generator is not None and triples >= GENERATOR_TRIPLES


def _lengths(a: Array, connective: Connective) -> Array | None:
    """The generator of each degree, or None if one of them overflows or underflows."""
    assert connective.generator
    generator, out = connective.generator.to_length, np.empty(a.shape)

    def band(rows: slice) -> bool:
        degrees = a[rows]
        with np.errstate(all="ignore"):
            lengths = np.abs(generator(FLOAT64, degrees), out=out[rows])
        zero, one = degrees == 0, degrees == 1
        is_safe = (lengths > 1e-300) & (lengths < 1e300) | zero | one
        np.putmask(lengths, zero, np.inf)
        np.putmask(lengths, one, 0)
        return bool(is_safe.all())

    return out if all(in_bands(band, a.shape)) else None


def _to_degrees(lengths: Array, connective: Connective) -> Array:
    """Invert the generator in place, and tell the rows where that magnifies rounding too much."""
    assert connective.generator
    inverse, error_bound = (
        connective.generator.to_degree,
        connective.error_after(FLOAT64.error_bound),
    )

    def band(rows: slice) -> Array:
        with np.errstate(all="ignore"):
            nudged = inverse(FLOAT64, lengths[rows] * (1 - 1e-15))
            degrees = np.fmax(inverse(FLOAT64, lengths[rows]), 0, out=lengths[rows])
        np.minimum(degrees, 1, out=degrees)
        return np.asarray(np.any(nudged > error_bound.ceiling(FLOAT64, degrees), axis=1))

    return np.concatenate(in_bands(band, lengths.shape))
