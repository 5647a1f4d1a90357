/* Looking at sockets that a library has opened. Any thread may call these functions. */
#ifndef VKLAP_CORE_BASE_OS_SOCKETS_H
#define VKLAP_CORE_BASE_OS_SOCKETS_H

#include <stdbool.h>
#include <stdint.h>

#define OS_SOCKET_PATH_BYTES 112

/* The path at the other end of a local socket, be it abstract or a file. False for any other kind
 * of descriptor. */
bool os_socket_peer_path(int fd, char path[OS_SOCKET_PATH_BYTES]);

/* Returns true once there is something to read, or false after that long. */
bool os_socket_wait(int fd, uint64_t longest_ns);

#endif
