"""From any bits to a feasible schedule.

There is one bit for each machine and each pair of jobs a < b. It is 1 if a should go first.
"""

import numpy as np

from ....agents.compute.native import native

_IDLE_PRICE = 4
"""The longest wait that a machine could be put to weighs as much as going against this many bits."""


@native
def decode(bits: np.ndarray, machines: np.ndarray, durations: np.ndarray) -> np.ndarray:
    """From bits [count, machines, pairs] to start times [count, jobs, steps], by Giffler and Thompson's algorithm.

    Take the task that could end first. Of those that could start on its machine before then, one goes next that no
    other job should precede, so that every active schedule has its bits. If there is none, the bits contradict each
    other or the routes; then the task goes that offends fewest of them and keeps the machine waiting least.
    """
    jobs, steps = machines.shape
    starts, first = np.empty((len(bits), jobs, steps), np.int64), np.zeros((steps, jobs, jobs), np.int64)
    ready, wanted = np.empty(jobs, np.int64), np.empty(jobs, np.int64)
    for sample in range(len(bits)):
        ahead = _unpack(bits[sample], first)
        step, job_free, machine_free = np.zeros(jobs, np.int64), np.zeros(jobs, np.int64), np.zeros(steps, np.int64)
        for _ in range(jobs * steps):
            soonest, end = -1, 0
            for job in range(jobs):
                wanted[job] = machines[job, step[job]] if step[job] < steps else -1
                if wanted[job] >= 0:
                    ready[job] = max(job_free[job], machine_free[wanted[job]])
                    if soonest < 0 or ready[job] + durations[job, step[job]] < end:
                        soonest, end = job, ready[job] + durations[job, step[job]]
            machine, earliest = wanted[soonest], end
            for job in range(jobs):
                if wanted[job] == machine:
                    earliest = min(earliest, ready[job])
            chosen, least = -1, 0
            for job in range(jobs):
                if wanted[job] == machine and (ready[job] < end or job == soonest):
                    offence = ahead[machine, job] * max(end - earliest, 1)
                    offence += _IDLE_PRICE * (ready[job] - earliest) if offence else 0
                    if chosen < 0 or offence < least or (offence == least and job_free[job] < job_free[chosen]):
                        chosen, least = job, offence
            starts[sample, chosen, step[chosen]] = ready[chosen]
            job_free[chosen] = machine_free[machine] = ready[chosen] + durations[chosen, step[chosen]]
            step[chosen] += 1
            for job in range(jobs):
                ahead[machine, job] -= first[machine, chosen, job]
    return starts


@native
def _unpack(bits: np.ndarray, first: np.ndarray) -> np.ndarray:
    """Fill `first` [machines, jobs, jobs] from bits [machines, pairs], and count who should precede each job."""
    ahead = np.zeros(first.shape[:2], np.int64)
    for machine in range(len(bits)):
        pair = 0
        for a in range(first.shape[1]):
            for b in range(a + 1, first.shape[1]):
                bit = np.int64(bits[machine, pair])
                first[machine, a, b], first[machine, b, a] = bit, 1 - bit
                ahead[machine, a] += 1 - bit
                ahead[machine, b] += bit
                pair += 1
    return ahead
