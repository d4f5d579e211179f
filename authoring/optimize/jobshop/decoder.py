"""From any bits to a feasible schedule.

There is one bit for each machine and each pair of jobs a < b. It is 1 if a should go first.
"""

import numpy as np
from numba import njit


@njit(cache=True)
def decode(bits: np.ndarray, machines: np.ndarray, durations: np.ndarray) -> np.ndarray:
    """From bits [count, machines, pairs] to start times [count, jobs, steps], by Giffler and Thompson's algorithm.

    Take the task that could end first. Of those that could start on its machine before then, the one goes next that
    the fewest waiting jobs should precede. That settles bits which contradict each other or the routes.
    """
    jobs, steps = machines.shape
    starts, first = np.empty((len(bits), jobs, steps), np.int64), np.zeros((steps, jobs, jobs), np.int64)
    for sample in range(len(bits)):
        ahead = np.zeros((steps, jobs), np.int64)
        for machine in range(steps):
            pair = 0
            for a in range(jobs):
                for b in range(a + 1, jobs):
                    bit = np.int64(bits[sample, machine, pair])
                    first[machine, a, b], first[machine, b, a] = bit, 1 - bit
                    ahead[machine, a] += 1 - bit
                    ahead[machine, b] += bit
                    pair += 1
        step, job_free, machine_free = np.zeros(jobs, np.int64), np.zeros(jobs, np.int64), np.zeros(steps, np.int64)
        for _ in range(jobs * steps):
            chosen, end = -1, 0
            for job in range(jobs):
                if step[job] < steps:
                    ends = max(job_free[job], machine_free[machines[job, step[job]]]) + durations[job, step[job]]
                    if chosen < 0 or ends < end:
                        chosen, end = job, ends
            machine = machines[chosen, step[chosen]]
            for job in range(jobs):
                rival = step[job] < steps and machines[job, step[job]] == machine
                if rival and max(job_free[job], machine_free[machine]) < end:
                    lead = ahead[machine, chosen] - ahead[machine, job]
                    if lead > 0 or (lead == 0 and job_free[job] < job_free[chosen]):
                        chosen = job
            starts[sample, chosen, step[chosen]] = start = max(job_free[chosen], machine_free[machine])
            job_free[chosen] = machine_free[machine] = start + durations[chosen, step[chosen]]
            step[chosen] += 1
            for job in range(jobs):
                ahead[machine, job] -= first[machine, chosen, job]
    return starts
