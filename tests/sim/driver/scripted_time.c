/* Scripted time makes a test of host times exact, however busy the machine is.
 *
 * The player is linked with this library, so the clock_gettime below is the one that the layer
 * calls. While time is held, the monotonic clock moves only when the script's thread sleeps or
 * waits, and by a tick each time that thread reads it.
 *
 * The layer's collector must still wake as often as it would have. So its sleeps are caught too,
 * and the script moves time on in steps: to the collector's next deadline, and no further until the
 * collector is asleep again. That holds from the moment its thread is made, however late the system
 * first lets it run. */
#include "tests/sim/driver/clock.h"
#include "tests/sim/driver/public.h"

#include <dlfcn.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

#define SECOND_NS UINT64_C(1000000000)
#define TICK_NS 100
#define NEVER UINT64_MAX

/* Scripted time starts ahead of the real clock, so a deadline that some library gives straight to
 * the kernel can never have passed already. */
#define HEAD_START_NS (3600 * SECOND_NS)

static atomic_bool is_held;
static _Atomic uint64_t held_ns, ahead_ns;
static _Thread_local bool is_script, is_collector, blocks_signals;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static struct {
    bool exists, is_asleep;
    sem_t *alarm; /* or NULL */
    uint64_t until_ns;
} collector;

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static uint64_t ns_of(const struct timespec *time)
{
    return (uint64_t)time->tv_sec * SECOND_NS + (uint64_t)time->tv_nsec;
}

static struct timespec timespec_of(uint64_t ns)
{
    return (struct timespec){(time_t)(ns / SECOND_NS), (long)(ns % SECOND_NS)};
}

static int read_real_clock(clockid_t clock, struct timespec *time)
{
    static int (*_Atomic real)(clockid_t, struct timespec *);
    if (!real)
        real = REAL(clock_gettime);
    return real(clock, time);
}

static uint64_t real_ns(void)
{
    struct timespec now;
    read_real_clock(CLOCK_MONOTONIC, &now);
    return ns_of(&now);
}

static uint64_t now_ns(void)
{
    return is_held ? held_ns : real_ns() + ahead_ns;
}

static struct timespec real_deadline(clockid_t clock, const struct timespec *until)
{
    uint64_t now = now_ns();
    return clock != CLOCK_MONOTONIC
               ? *until
               : timespec_of(real_ns() + (ns_of(until) > now ? ns_of(until) - now : 0));
}

static bool is_rung(void)
{
    int rings = 0;
    return collector.alarm && sem_getvalue(collector.alarm, &rings) == 0 && rings > 0;
}

static void set_collector_exists(bool exists)
{
    pthread_mutex_lock(&lock);
    collector.exists = exists;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

static void note_exit(void *unused)
{
    set_collector_exists(false);
}

/* Returns when the deadline has come, the alarm was rung, or time flows again. */
static void sleep_while_held(sem_t *alarm, uint64_t until_ns)
{
    if (!is_collector)
        return;
    pthread_mutex_lock(&lock);
    collector.is_asleep = true;
    collector.alarm = alarm;
    collector.until_ns = until_ns;
    pthread_cond_broadcast(&changed);
    while (is_held && held_ns < until_ns && !is_rung())
        pthread_cond_wait(&changed, &lock);
    collector.is_asleep = false;
    pthread_mutex_unlock(&lock);
}

/* Needs the lock. */
static void let_collector_catch_up(void)
{
    while (collector.exists &&
           (!collector.is_asleep || held_ns >= collector.until_ns || is_rung())) {
        pthread_cond_broadcast(&changed);
        pthread_cond_wait(&changed, &lock);
    }
}

static void move_on(uint64_t duration_ns)
{
    pthread_mutex_lock(&lock);
    uint64_t end_ns = held_ns + duration_ns;
    for (let_collector_catch_up(); held_ns < end_ns; let_collector_catch_up())
        held_ns = collector.exists && collector.until_ns < end_ns ? collector.until_ns : end_ns;
    pthread_mutex_unlock(&lock);
}

void sim_hold_time(bool hold)
{
    pthread_mutex_lock(&lock);
    is_script = true;
    if (hold && !is_held)
        held_ns = real_ns() + (ahead_ns ? ahead_ns : HEAD_START_NS);
    else if (!hold && is_held)
        ahead_ns = held_ns - real_ns();
    is_held = hold;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

bool sim_time_is_held(void)
{
    return is_held && is_script;
}

void sim_spend_host_ns(uint64_t duration_ns)
{
    uint64_t end_ns = now_ns() + duration_ns;
    if (sim_time_is_held() && duration_ns > 0)
        move_on(duration_ns);
    else if (is_held && duration_ns > 0)
        sleep_while_held(NULL, end_ns);
    uint64_t now = now_ns();
    struct timespec left = timespec_of(end_ns > now ? end_ns - now : 0);
    while (end_ns > now && nanosleep(&left, &left) != 0)
        continue;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved names */

SIM_EXPORT int clock_gettime(clockid_t clock, struct timespec *time)
{
    if (clock != CLOCK_MONOTONIC)
        return read_real_clock(clock, time);
    *time =
        timespec_of(sim_time_is_held() ? atomic_fetch_add(&held_ns, TICK_NS) + TICK_NS : now_ns());
    return 0;
}

SIM_EXPORT int clock_getres(clockid_t clock, struct timespec *step)
{
    if (clock != CLOCK_MONOTONIC || !sim_time_is_held())
        return REAL(clock_getres)(clock, step);
    *step = timespec_of(TICK_NS);
    return 0;
}

SIM_EXPORT int pthread_sigmask(int how, const sigset_t *restrict mask, sigset_t *restrict before)
{
    if (mask)
        blocks_signals = how == SIG_SETMASK && sigismember(mask, SIGTERM);
    return REAL(pthread_sigmask)(how, mask, before);
}

/* Of the threads that the script's calls make, only the layer's starts with signals blocked. */
SIM_EXPORT int pthread_create(pthread_t *restrict thread, const pthread_attr_t *restrict attributes,
                              void *(*run)(void *), void *restrict argument)
{
    bool is_the_layers = sim_time_is_held() && blocks_signals;
    if (is_the_layers)
        set_collector_exists(true);
    int error = REAL(pthread_create)(thread, attributes, run, argument);
    if (is_the_layers && error)
        set_collector_exists(false);
    return error;
}

/* The collector names itself first of all. */
SIM_EXPORT int pthread_setname_np(pthread_t thread, const char *name)
{
    pthread_key_t key;
    if (strcmp(name, "vklap-collector") == 0 && pthread_key_create(&key, note_exit) == 0)
        is_collector = pthread_setspecific(key, &collector) == 0;
    return REAL(pthread_setname_np)(thread, name);
}

SIM_EXPORT int sem_wait(sem_t *alarm)
{
    if (is_held)
        sleep_while_held(alarm, NEVER);
    return REAL(sem_wait)(alarm);
}

SIM_EXPORT int sem_clockwait(sem_t *restrict alarm, clockid_t clock,
                             const struct timespec *restrict until)
{
    if (is_held)
        sleep_while_held(alarm, ns_of(until));
    struct timespec deadline = real_deadline(clock, until);
    return REAL(sem_clockwait)(alarm, clock, &deadline);
}

SIM_EXPORT int pthread_cond_clockwait(pthread_cond_t *restrict condition,
                                      pthread_mutex_t *restrict mutex, clockid_t clock,
                                      const struct timespec *restrict until)
{
    struct timespec deadline = real_deadline(clock, until);
    return REAL(pthread_cond_clockwait)(condition, mutex, clock, &deadline);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
