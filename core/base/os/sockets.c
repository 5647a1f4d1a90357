#include "core/base/os/sockets.h"

#include "core/base/quantity.h"

#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

bool os_socket_peer_path(int fd, char path[OS_SOCKET_PATH_BYTES])
{
    struct sockaddr_un peer = {0};
    socklen_t bytes = sizeof peer - 1;
    if (getpeername(fd, (struct sockaddr *)&peer, &bytes) != 0 || peer.sun_family != AF_UNIX)
        return false;
    bool is_abstract = peer.sun_path[0] == '\0';
    snprintf(path, OS_SOCKET_PATH_BYTES, "%s", peer.sun_path + is_abstract);
    return true;
}

bool os_socket_wait(int fd, uint64_t longest_ns)
{
    struct pollfd watched = {.fd = fd, .events = POLLIN};
    return poll(&watched, 1, (int)(longest_ns / MILLISECOND_NS)) != 0;
}
