# Shared by demo, test and CI: the packages that they need, and the build.
# shellcheck shell=bash disable=SC2034

source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Debian's names. The demo is built with the tests, and runs on lavapipe where there is no GPU.
demo_packages=(
    gcc libc6-dev cmake ninja-build python3 libvulkan-dev spirv-headers libinih-dev uthash-dev
    libxxhash-dev libcsv-dev libjson-c-dev libcmocka-dev glslang-tools spirv-tools
    libjs-chart.js libxcb1-dev fonts-spleen mesa-vulkan-drivers
)
test_packages=(
    "${demo_packages[@]}" binutils vulkan-validationlayers vulkan-tools xvfb xauth ffmpeg
    glmark2-x11 libgl1 libgl1-mesa-dri vkd3d-demos tmux chromium firefox-esr locales
    man-db mandoc bash-completion zsh
    mangohud dpkg-dev file libx11-dev weston xdotool neverball
)

# Installs those of the named packages that are missing, after saying so.
need_packages() {
    if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
        echo "This needs your system's equivalents of these Debian packages: $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing missing packages with apt-get: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --no-install-recommends "${missing[@]}"
}

# For -DVKLAP_32BIT=ON and its tests.
need_32bit_packages() {
    if ! dpkg --print-foreign-architectures | grep -qx i386; then
        echo "Enabling i386 packages with dpkg --add-architecture" >&2
        local as_root=()
        ((EUID == 0)) || as_root=(sudo)
        "${as_root[@]}" dpkg --add-architecture i386
    fi
    need_packages gcc-multilib {libinih-dev,libvulkan-dev,mesa-vulkan-drivers}:i386 \
        vulkan-validationlayers:i386
}

# Programs from conda-forge. Each has a prefix of its own here, because the stack's libraries go on
# the library path of Debian's programs.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/vklap-tools
stack=$tools/stack

# need_conda_packages PREFIX PACKAGE...
need_conda_packages() {
    local prefix=$1 wanted=${*:2}
    [[ $(cat "$prefix/wanted" 2>/dev/null) != "$wanted" ]] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "This needs micromamba, to install from conda-forge: $wanted" >&2
        return 1
    fi
    echo "Installing into $prefix with micromamba: $wanted" >&2
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "${@:2}"
    echo "$wanted" >"$prefix/wanted"
}

# Mesa 26's lavapipe, with the Vulkan 1.4 loader, headers and validation.
need_stack() {
    need_conda_packages "$stack" mesa-lavapipe=26.2 libvulkan-loader=1.4.341 \
        libvulkan-headers=1.4.341 vulkan-validation-layers=1.4.341
}

# configure BUILD_DIR [CMAKE_OPTION...]
configure() {
    # A folder that was configured before keeps its generator.
    if command -v ninja >/dev/null; then
        export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
    fi
    cmake -S "$source_dir" -B "$1" --log-level=WARNING -DVKLAP_TESTS=ON "${@:2}"
}
