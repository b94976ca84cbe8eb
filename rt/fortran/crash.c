/* A crash as one message in gfortran's words, with the program's files flushed. */
#include "rt/fortran/crash.h"

#include "rt/core.h"
#include "rt/fortran/libgfortran.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { STACK_BYTES = 1 << 18, SIGNAL_STATUS = 128, LAST_RITES_SECONDS = 10 };

static const struct {
    int number;
    const char *text;
} signals[] = {
    {SIGSEGV, "SIGSEGV: Segmentation fault - invalid memory reference"},
    {SIGBUS, "SIGBUS: Access to an undefined portion of a memory object"},
    {SIGFPE, "SIGFPE: Floating-point exception - erroneous arithmetic operation"},
    {SIGILL, "SIGILL: Illegal instruction"},
};

/* Present in programs that the address sanitizer watches, which reports crashes better. */
extern void rt_sanitizer_start(void) __asm__("__asan_init") __attribute__((weak));

/* The crash may have left a lock held, so an alarm ends what does not finish. */
static void report(int number)
{
    char message[128];
    size_t row = 0;

    while (signals[row].number != number)
        row++;
    (void)snprintf(message, sizeof message, "\nProgram received signal %s.", signals[row].text);
    if (rt_rank() == 0)
        alarm(LAST_RITES_SECONDS);
    if (rt_size() == 1) {
        (void)fprintf(stderr, "%s\n\nBacktrace for this error:\n", message);
        gf_backtrace();
        *message = '\0';
    }
    rt_fail(SIGNAL_STATUS + number, message);
}

/* With this handler, a write past the limit on a file's size fails as on a full disk. */
static void carry_on(int number)
{
    (void)number;
}

void rt_crash_catch(void)
{
    static char stack[STACK_BYTES];
    const struct sigaction action = {.sa_handler = report, .sa_flags = SA_ONSTACK | SA_RESETHAND};

    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = carry_on}, NULL);
    if (rt_sanitizer_start)
        return;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i].number, &action, NULL);
}
