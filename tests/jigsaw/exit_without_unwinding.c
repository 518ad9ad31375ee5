/* Ends a thread as Windows does, with no unwinding. Its stack would then be freed, so no thread of the engine may remain. */
#include <dirent.h>
#include <sys/syscall.h>
#include <unistd.h>

void pthread_exit(void *result) {
    (void)result;
    usleep(50000); /* a thread that has been joined is listed for a moment more */
    DIR *tasks = opendir("/proc/self/task");
    int threads = 0;
    for (struct dirent *each; (each = readdir(tasks));) threads += each->d_name[0] != '.';
    if (threads > 2) _exit(42);
    for (;;) syscall(SYS_exit, 0);
}
