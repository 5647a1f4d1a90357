/* Programs that end without destroying their device. Each first runs five dispatches. */
#include "tests/rough/worker.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static struct worker worker; /* so that a leak check can reach it */

static void start(void)
{
    worker_open(&worker);
    worker_run(&worker, 5);
    kernel_print_checksum(&worker.kernel);
}

static void with_status(void)
{
    start();
    exit(42);
}

static void *exit_here(void *unused)
{
    (void)unused;
    exit(0);
}

static void from_thread(void)
{
    start();
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, exit_here, NULL) == 0);
    pthread_join(thread, NULL);
}

static void exit_on_signal(int number)
{
    exit(number); /* NOLINT(bugprone-signal-handler): unwise, but common */
}

static void from_handler(void)
{
    start();
    signal(SIGINT, exit_on_signal);
    kill(getpid(), SIGINT);
    for (;;)
        pause();
}

static void use_and_destroy(void)
{
    worker_run(&worker, 2);
    worker_close(&worker);
}

/* As a C++ static object would, this uses the device after the layer's exit hook has run. */
static void destructor(void)
{
    REQUIRE(atexit(use_and_destroy) == 0);
    worker_open(&worker);
    worker_run(&worker, 5);
}

/* Invalid, but shipped: the instance goes and its device does not. Twice, so that
 * addresses repeat. */
static void orphan(void)
{
    struct gpu keeper; /* or the driver would be unloaded under its own threads */
    gpu_open(&keeper, NULL);
    for (int i = 0; i < 2; i++) {
        start();
        vkDestroyInstance(worker.gpu.instance, NULL);
    }
    _exit(0); /* with no exit hook to complete the captures */
}

static void *work_for_ever(void *unused)
{
    for (;;)
        worker_run(&worker, 1);
    return unused;
}

/* The driver's own exit hooks may not bear this, so the last one ends the process before them. */
static void end_now(void)
{
    _exit(0);
}

/* That hook stands for one that a driver or another layer adds when it is first given work. */
static void late_hook(void)
{
    worker_open(&worker);
    REQUIRE(atexit(end_now) == 0);
    worker_run(&worker, 5);
}

static void beside_thread(void)
{
    late_hook();
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, work_for_ever, NULL) == 0);
    sleep_ms(50);
}

static void submit_blocked(void)
{
    VkSemaphore never = timeline_create(&worker.gpu, 0);
    VkCommandBuffer commands = worker_record(&worker);
    VkTimelineSemaphoreSubmitInfo values = {.sType =
                                                VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                            .waitSemaphoreValueCount = 1,
                                            .pWaitSemaphoreValues = &(uint64_t){1}};
    VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo batch = {
        VK_STRUCTURE_TYPE_SUBMIT_INFO, &values, 1, &never, &stage, 1, &commands, 0, NULL};
    VK_CHECK(vkQueueSubmit(worker.gpu.queue, 1, &batch, VK_NULL_HANDLE));
}

static void blocked(void)
{
    start();
    submit_blocked();
}

/* Three more, whose end it does not wait for. The shader is compiled already. */
static void in_flight(void)
{
    start();
    for (int i = 0; i < 3; i++)
        submit(&worker.gpu, 1, (VkCommandBuffer[]){worker_record(&worker)}, VK_NULL_HANDLE);
}

/* Stops calling Vulkan, inside a label and with work that cannot finish. */
static void idle(void)
{
    worker_open(&worker);
    queue_label_begin(&worker.gpu, worker.gpu.queue, "open");
    worker_run(&worker, 5);
    submit_blocked();
    puts("idle");
    fflush(stdout);
    for (;;)
        pause();
}

/* Prints the time at which each dispatch is seen to have finished. */
static void busy(void)
{
    worker_open(&worker);
    for (;;) {
        worker_run(&worker, 1);
        printf("%" PRIu64 "\n", monotonic_ns());
        fflush(stdout);
        sleep_ms(2);
    }
}

/* Raises the signal that is the argument, 2 s after its work. */
static void crash(void)
{
    REQUIRE(setrlimit(RLIMIT_CORE, &(struct rlimit){0}) == 0);
    int number = (int)scenario_number(0, SIGSEGV);
    signal(number, SIG_DFL); /* in place of a sanitizer's */
    start();
    sleep_ms(2000);
    raise(number);
}

int main(int argc, char **argv)
{
    static const struct scenario scenarios[] = {
        {"return", start},
        {"status", with_status},
        {"thread", from_thread},
        {"handler", from_handler},
        {"destructor", destructor},
        {"orphan", orphan},
        {"beside_thread", beside_thread},
        {"blocked", blocked},
        {"in_flight", in_flight},
        {"late_hook", late_hook},
        {"idle", idle},
        {"busy", busy},
        {"crash", crash},
    };
    return run_scenario(argc, argv, scenarios, COUNT_OF(scenarios));
}
