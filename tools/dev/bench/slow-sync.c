/* Preloaded on Linux, this adds 5 ms to each sync, as a slow disk would. */
#include <sys/syscall.h>
#include <unistd.h>

int fsync(int fd) {
  usleep(5000);
  return syscall(SYS_fsync, fd);
}

int fdatasync(int fd) {
  usleep(5000);
  return syscall(SYS_fdatasync, fd);
}
