/* The floor: starts a program once for each input, and neither limits, measures nor compares. */
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>

int main(int count, char **args) {
    char *command[] = {args[1], 0}, *environment[] = {0}, input[4096];
    for (int number = 1; number <= 1000; number++) {
        posix_spawn_file_actions_t actions;
        pid_t child;
        int status;
        snprintf(input, sizeof input, "%s/%d.in", args[2], number);
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_addopen(&actions, 0, input, O_RDONLY, 0);
        if (posix_spawn(&child, args[1], &actions, 0, command, environment)) return 1;
        if (waitpid(child, &status, 0) < 0 || status) return 1;
        posix_spawn_file_actions_destroy(&actions);
    }
}
