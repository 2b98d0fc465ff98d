// Runs `main` in a thread with a stack of JUDGE_STACK_BYTES, if the system allows the first thread less.
// The linker makes the program start here. This file is compiled both as C and as C++.
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __APPLE__
int __real_main(int, char **, char **) __asm__("_main");
#else
int __real_main(int, char **, char **);
#endif

// A page is at most this large. A guard of many pages also stops a frame that holds an array.
enum { PAGE_BYTES = 1 << 16, GUARD_BYTES = 1 << 24 };

struct JudgeArguments {
    int count;
    char **values;
    char **variables;
};

static void *run_main(void *pointer) {
    struct JudgeArguments *arguments = (struct JudgeArguments *)pointer;
    exit(__real_main(arguments->count, arguments->values, arguments->variables));
}

int __wrap_main(int count, char **values, char **variables) {
    struct JudgeArguments arguments = {count, values, variables};
    const char *wanted = getenv("JUDGE_STACK_BYTES");
    size_t bytes = wanted ? strtoull(wanted, NULL, 10) / PAGE_BYTES * PAGE_BYTES : 0;
    struct rlimit allowed;
    pthread_attr_t attributes;
    pthread_t thread;
    if (getrlimit(RLIMIT_STACK, &allowed) == 0 && bytes > allowed.rlim_cur
        && pthread_attr_init(&attributes) == 0
        && pthread_attr_setstacksize(&attributes, bytes) == 0
        && pthread_attr_setguardsize(&attributes, GUARD_BYTES) == 0
        && pthread_create(&thread, &attributes, run_main, &arguments) == 0) {
        return pthread_join(thread, NULL);
    }
    return __real_main(count, values, variables);
}

#ifdef __cplusplus
}
#endif
