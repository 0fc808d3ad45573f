"""The system calls that student code may make. All others fail with "not permitted".

What is left out matters most: no new process or program, no socket, no signal, no look into
another process, and no change to a file's mode, owner or times, which Landlock does not cover.
"""

import errno
import fcntl
import mmap
import os
import tempfile
import termios

_ALLOWED = """
    read write readv writev pread64 pwrite64 close lseek dup dup2 dup3 pipe pipe2 sendto recvfrom
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir umask fsync fdatasync
    munmap mremap mprotect madvise brk futex set_robust_list set_tid_address rseq membarrier
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall setitimer getitimer alarm
    getpid gettid getppid getuid geteuid getgid getegid getrandom getrlimit getrusage times
    uname sysinfo getcpu sched_yield sched_getaffinity
    time gettimeofday clock_gettime clock_getres nanosleep clock_nanosleep pause
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait exit exit_group
"""
_WRITING = "mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 ftruncate"
_CLONE_THREAD, _MAP_GROWSDOWN = 0x10000, 0x100


def filter_program(may_write: bool) -> bytes:
    """Return the seccomp program. Without `may_write`, no file can be made or changed at all."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: tuple[int, int, int]) -> None:
        """Each condition is an argument's position, a mask, and the value under that mask."""
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            tests = (seccomp.Arg(i, seccomp.MASKED_EQ, mask, v) for i, mask, v in conditions)
            rules.add_rule(seccomp.ALLOW, name, *tests)

    for name in (_ALLOWED + (_WRITING if may_write else "")).split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before its third version, Landlock lets a file that may be read be truncated.
        allow(name, (flags, os.O_ACCMODE | os.O_TRUNC | os.O_CREAT, os.O_RDONLY))
        if may_write:
            allow(name, (flags, os.O_ACCMODE, os.O_WRONLY))
            allow(name, (flags, os.O_ACCMODE, os.O_RDWR))
    allow("mmap", (3, mmap.MAP_SHARED | _MAP_GROWSDOWN, 0))  # the memory limit counts neither
    allow("clone", (0, _CLONE_THREAD, _CLONE_THREAD))
    allow("prlimit64", (0, 2**32 - 1, 0), (2, 2**64 - 1, 0))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        allow("fcntl", (1, 2**32 - 1, command))
    for request in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        allow("ioctl", (1, 2**32 - 1, request))
    # A filter cannot see clone3's flags. The C library falls back to clone on this error.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    # It succeeds and does nothing: conda's OpenMP aborts on an error, and other forks could read
    # a real change.
    rules.add_rule(seccomp.ERRNO(0), "sched_setaffinity")

    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
