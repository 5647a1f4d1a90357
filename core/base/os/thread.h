/* Threads, and the ways in which they wait for each other. Each `until_ns` is a time on the
 * monotonic clock, and the function returns false once that has passed. */
#ifndef VKLAP_CORE_BASE_OS_THREAD_H
#define VKLAP_CORE_BASE_OS_THREAD_H

#include <pthread.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdint.h>

struct os_lock {
    pthread_mutex_t mutex;
};

/* For an initialiser, in place of os_lock_init. */
#define OS_LOCK_FREE                                                                               \
    {                                                                                              \
        PTHREAD_MUTEX_INITIALIZER                                                                  \
    }

static inline void os_lock_init(struct os_lock *lock)
{
    pthread_mutex_init(&lock->mutex, NULL);
}

static inline void os_lock_destroy(struct os_lock *lock)
{
    pthread_mutex_destroy(&lock->mutex);
}

static inline void os_lock_take(struct os_lock *lock)
{
    pthread_mutex_lock(&lock->mutex);
}

static inline bool os_lock_try(struct os_lock *lock)
{
    return pthread_mutex_trylock(&lock->mutex) == 0;
}

static inline void os_lock_release(struct os_lock *lock)
{
    pthread_mutex_unlock(&lock->mutex);
}

bool os_lock_take_by(struct os_lock *lock, uint64_t until_ns);

/* Lets threads wait for a change in what a lock guards. They hold the lock before and after. */
struct os_condition {
    pthread_cond_t variable;
};

/* For an initialiser, in place of os_condition_init. */
#define OS_CONDITION_UNUSED                                                                        \
    {                                                                                              \
        PTHREAD_COND_INITIALIZER                                                                   \
    }

void os_condition_init(struct os_condition *condition);
void os_condition_destroy(struct os_condition *condition);
void os_condition_wait(struct os_condition *condition, struct os_lock *lock);
bool os_condition_wait_until(struct os_condition *condition, struct os_lock *lock,
                             uint64_t until_ns);
void os_condition_wake_all(struct os_condition *condition);

/* Wakes a sleeping thread. Ringing takes no lock, and a ring that comes early ends the next sleep.
 */
struct os_alarm {
    sem_t rings;
};

void os_alarm_init(struct os_alarm *alarm);
void os_alarm_destroy(struct os_alarm *alarm);
void os_alarm_ring(struct os_alarm *alarm);
void os_alarm_wait(struct os_alarm *alarm);
void os_alarm_sleep(struct os_alarm *alarm, uint64_t longest_ns);

struct os_thread {
    pthread_t handle;
};

/* The thread has every signal blocked, so that it gets none of the program's. errno is kept. */
bool os_thread_start(struct os_thread *thread, void *(*run)(void *), void *argument);
void os_thread_join(struct os_thread *thread);
bool os_thread_join_by(struct os_thread *thread, uint64_t until_ns);
void os_thread_detach(struct os_thread *thread);

/* These two are of the calling thread. */
void os_thread_set_name(const char *name);
uint32_t os_thread_id(void);

#endif
