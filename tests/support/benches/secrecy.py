"""Whether runs with different secrets can be told apart, during a program or after it."""

QUEUE_WIPING_CYCLES = 64


def observe(bench, call, *arguments):
    """The cycles, the trace of addresses and activity, and every bit of the design afterwards."""
    bench.tick(QUEUE_WIPING_CYCLES)
    bench.trace()
    call(*arguments)
    bench.tick(QUEUE_WIPING_CYCLES)
    return bench.trace(), bench.state()


def assert_alike(bench, call, *argument_lists):
    call(*argument_lists[0])  # The public memories then hold the same before each run.
    first, *others = (observe(bench, call, *arguments) for arguments in argument_lists)
    for other in others:
        assert other[0] == first[0], "the timing or the addresses differ"
        differing = sum(a != b for a, b in zip(other[1], first[1], strict=True))
        assert differing == 0, "something is left behind"
