#include "core/base/os/thread.h"

#include "core/base/os/clock.h"

#include <errno.h>
#include <signal.h>

static struct timespec timespec_of(uint64_t ns)
{
    return (struct timespec){(time_t)(ns / SECOND_NS), (long)(ns % SECOND_NS)};
}

/* For the calls that take only the calendar's time. */
static struct timespec calendar_deadline(uint64_t until_ns)
{
    uint64_t now_ns = monotonic_ns();
    return timespec_of(calendar_ns() + (until_ns > now_ns ? until_ns - now_ns : 0));
}

bool os_lock_take_by(struct os_lock *lock, uint64_t until_ns)
{
    struct timespec deadline = calendar_deadline(until_ns);
    return pthread_mutex_timedlock(&lock->mutex, &deadline) == 0;
}

void os_condition_init(struct os_condition *condition)
{
    pthread_cond_init(&condition->variable, NULL);
}

void os_condition_destroy(struct os_condition *condition)
{
    pthread_cond_destroy(&condition->variable);
}

void os_condition_wait(struct os_condition *condition, struct os_lock *lock)
{
    pthread_cond_wait(&condition->variable, &lock->mutex);
}

bool os_condition_wait_until(struct os_condition *condition, struct os_lock *lock,
                             uint64_t until_ns)
{
    struct timespec until = timespec_of(until_ns);
    return pthread_cond_clockwait(&condition->variable, &lock->mutex, CLOCK_MONOTONIC, &until) == 0;
}

void os_condition_wake_all(struct os_condition *condition)
{
    pthread_cond_broadcast(&condition->variable);
}

void os_alarm_init(struct os_alarm *alarm)
{
    sem_init(&alarm->rings, 0, 0);
}

void os_alarm_destroy(struct os_alarm *alarm)
{
    sem_destroy(&alarm->rings);
}

void os_alarm_ring(struct os_alarm *alarm)
{
    sem_post(&alarm->rings);
}

void os_alarm_wait(struct os_alarm *alarm)
{
    sem_wait(&alarm->rings);
}

void os_alarm_sleep(struct os_alarm *alarm, uint64_t longest_ns)
{
    struct timespec until = timespec_of(monotonic_ns() + longest_ns);
    sem_clockwait(&alarm->rings, CLOCK_MONOTONIC, &until);
}

bool os_thread_start(struct os_thread *thread, void *(*run)(void *), void *argument)
{
    int saved_errno = errno;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool is_started = pthread_create(&thread->handle, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = saved_errno;
    return is_started;
}

void os_thread_join(struct os_thread *thread)
{
    pthread_join(thread->handle, NULL);
}

bool os_thread_join_by(struct os_thread *thread, uint64_t until_ns)
{
    struct timespec deadline = calendar_deadline(until_ns);
    return pthread_timedjoin_np(thread->handle, NULL, &deadline) == 0;
}

void os_thread_detach(struct os_thread *thread)
{
    pthread_detach(thread->handle);
}

void os_thread_set_name(const char *name)
{
    pthread_setname_np(pthread_self(), name);
}

/* gettid is a system call, and a tenth of what a small submit costs us. Linux makes the id of a
 * thread's clock from the thread's own, which libc has at hand. */
uint32_t os_thread_id(void)
{
    clockid_t clock;
    pthread_getcpuclockid(pthread_self(), &clock);
    return ~(uint32_t)clock >> 3;
}
