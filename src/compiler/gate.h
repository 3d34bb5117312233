/* The gate: an instruction that faults while tasks compute side by side, and otherwise does nothing.
 *
 * Counted code passes it before anything that could affect another task. It reads the top of the stack by way
 * of the segment GS, which Linux leaves at zero. A thread shuts the gate by moving its own GS out of reach. A
 * test and a call would cost more in every program, and the fault is needed anyway, for shared globals. */
#ifndef HOPSIM_COMPILER_GATE_H
#define HOPSIM_COMPILER_GATE_H

#ifdef __x86_64__
#define HOPSIM_GATE "{testb %%al, %%gs:(%%rsp)|test gs:[rsp], al}"
#else
#define HOPSIM_GATE ""
#endif

#define HOPSIM_PASS_GATE() __asm__ volatile(HOPSIM_GATE : : : "memory", "cc")

#endif
