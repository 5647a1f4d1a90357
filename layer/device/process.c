#include "layer/device/process.h"

#include "core/base/os/file_io.h"
#include "core/base/os/process.h"
#include "layer/recording/command_buffer.h"

#include <errno.h>

#define EXIT_LOCK_WAIT_NS (1800 * MILLISECOND_NS)

__attribute__((constructor)) static void on_load(void)
{
    stderr_pin();
}

static bool ask_to_stop(struct device *device)
{
    collector_ask_to_stop(device, STOP_AT_EXIT);
    return true;
}

/* Calls the function for each live device. One for which a wait runs out is left from then on. */
static void for_each_device(bool (*function)(struct device *), uint64_t locks_until_ns)
{
    for (struct roster_entry *entry = device_roster.first; entry; entry = entry->next) {
        struct device *device = (struct device *)entry;
        if (device->left_at_exit)
            continue;
        /* This very thread may hold the lock, if it exits from a signal handler. */
        bool is_locked = os_lock_take_by(&device->life_lock, locks_until_ns);
        if (!is_locked || (device->entry.key && device->active && !function(device)))
            device->left_at_exit = true;
        if (is_locked)
            os_lock_release(&device->life_lock);
    }
}

/* The exit hook is added many times, and there may be several devices. The program must still wait
 * only once. The tables are not freed, since later destructors may call Vulkan. */
static void complete_captures(void)
{
    int saved_errno = errno;
    uint64_t locks_until_ns = monotonic_ns() + EXIT_LOCK_WAIT_NS;
    for_each_device(ask_to_stop, locks_until_ns);
    for_each_device(collector_wait, locks_until_ns);
    errno = saved_errno;
}

/* The child has no collector, and the captures are its parent's. */
static void disown_devices(void)
{
    for (struct roster_entry *entry = device_roster.first; entry; entry = entry->next) {
        struct device *device = (struct device *)entry;
        device->active = false;
        os_lock_init(&device->life_lock);
    }
    command_buffers_forget_all();
}

void process_watch(void)
{
    static atomic_bool watching_forks;
    if (!atomic_exchange(&watching_forks, true) && !os_watch_forks(disown_devices))
        watching_forks = false;
    /* If the exit hook cannot be added, the capture stays in the state `running`, as after a kill.
     */
    (void)atexit(complete_captures);
}

void process_watch_again(atomic_ulong *calls)
{
    unsigned long before = atomic_fetch_add_explicit(calls, 1, memory_order_relaxed);
    if ((before & (before + 1)) == 0) {
        int saved_errno = errno;
        process_watch();
        errno = saved_errno;
    }
}
