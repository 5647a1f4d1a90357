#include "cli/commands/top/screen.h"

#include "core/base/array.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#define ENTER "\033[?1049h\033[?25l\033[?7l" /* other screen, no cursor, no wrapping */
#define LEAVE "\033[m\033[?7h\033[?25h\033[?1049l"
#define SEQUENCE_WAIT_MS 50

static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGWINCH};

static struct termios usual_mode;
static sigset_t usual_mask;
static bool is_entered;
static volatile sig_atomic_t ending_signal, wants_suspension;

static void on_signal(int number)
{
    if (number == SIGTSTP)
        wants_suspension = 1;
    else if (number != SIGWINCH)
        ending_signal = number;
}

static void enter(void)
{
    struct termios mode = usual_mode;
    mode.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    mode.c_cc[VMIN] = 1;
    mode.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &mode);
    fputs(ENTER, stdout);
    is_entered = true;
}

static void leave(void)
{
    if (!is_entered)
        return;
    fputs(LEAVE, stdout);
    fflush(stdout);
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &usual_mode);
    is_entered = false;
}

bool screen_open(void)
{
    const char *type = getenv("TERM");
    if ((type && strcmp(type, "dumb") == 0) || !isatty(STDOUT_FILENO) ||
        tcgetattr(STDIN_FILENO, &usual_mode) != 0)
        return false;

    /* They are let in only while we wait, so none can slip in just before a wait. */
    sigset_t blocked;
    sigemptyset(&blocked);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        sigaddset(&blocked, signals[i]);
        sigaction(signals[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
    }
    sigprocmask(SIG_BLOCK, &blocked, &usual_mask);

    static char buffer[1 << 16]; /* a whole picture at once does not flicker */
    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    atexit(leave);
    enter();
    return true;
}

void screen_close(void)
{
    leave();
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        signal(signals[i], SIG_DFL);
    sigprocmask(SIG_SETMASK, &usual_mask, NULL);
    if (ending_signal)
        raise(ending_signal);
}

void screen_size(size_t *width, size_t *height)
{
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    *width = size.ws_col ? size.ws_col : 80;
    *height = size.ws_row ? size.ws_row : 24;
}

void screen_begin_line(size_t line, bool highlighted)
{
    printf("\033[m\033[%zu;1H\033[K%s", line + 1, highlighted ? "\033[7m" : "");
}

static int read_byte(int timeout_ms)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    struct timespec timeout = {timeout_ms / 1000, timeout_ms % 1000 * 1000000L};
    if (ppoll(&input, 1, &timeout, &usual_mask) <= 0)
        return KEY_NONE;
    unsigned char byte = 0;
    return read(STDIN_FILENO, &byte, 1) == 1 ? byte : KEY_QUIT;
}

/* After an escape character. */
static int read_sequence(void)
{
    int byte = read_byte(SEQUENCE_WAIT_MS);
    if (byte != '[' && byte != 'O')
        return byte == KEY_NONE ? KEY_ESCAPE : KEY_NONE;
    int first = byte = read_byte(SEQUENCE_WAIT_MS);
    while ((byte >= '0' && byte <= '9') || byte == ';')
        byte = read_byte(SEQUENCE_WAIT_MS);

    static const struct {
        char code;
        enum key key;
    } keys[] = {
        {'A', KEY_UP},  {'B', KEY_DOWN}, {'C', KEY_RIGHT}, {'D', KEY_LEFT},    {'H', KEY_HOME},
        {'F', KEY_END}, {'1', KEY_HOME}, {'4', KEY_END},   {'5', KEY_PAGE_UP}, {'6', KEY_PAGE_DOWN},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i].code == (byte == '~' ? first : byte))
            return (int)keys[i].key;
    return KEY_NONE;
}

int screen_wait_for_key(int timeout_ms)
{
    fflush(stdout);
    int key = read_byte(timeout_ms);
    if (key == '\033')
        key = read_sequence();
    if (wants_suspension) {
        wants_suspension = 0;
        leave();
        raise(SIGSTOP);
        enter();
    }
    return ending_signal ? KEY_QUIT : key;
}
