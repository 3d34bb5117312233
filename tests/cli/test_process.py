"""A task behaves like a process. TURN lets the other tasks run, and so disturb whatever they can."""
import random
import subprocess

import pytest

HEADERS = """assert err errno fcntl getopt poll pthread signal stdio stdlib string sys/random sys/resource
             sys/select sys/time sys/times sys/utsname time unistd""".split()
INCLUDES = "".join(f"#include <{header}.h>\n" for header in HEADERS)
PRELUDE = "#define _GNU_SOURCE 1\n#define TURN usleep(100)\n" + INCLUDES


def program(hopsim, body, before="", name="task.c"):
    return hopsim.write(name, f"{PRELUDE}{before}\nint main(int argc, char **argv) {{\n{body}\n}}\n")


def lines(hopsim, body, before="", tasks=1, **options):
    return hopsim("run", "-n", tasks, program(hopsim, body, before), **options).stdout.splitlines()


def assert_like_processes(hopsim, source):
    """Three tasks at once print what a real process prints, three times over."""
    subprocess.run(["gcc" if source.endswith(".c") else "g++", "-w", source, "-lm"], cwd=hopsim.folder, check=True)
    expected = subprocess.check_output("./a.out", cwd=hopsim.folder, text=True).splitlines()
    assert expected
    assert hopsim("run", source).stdout.splitlines() == expected
    assert sorted(hopsim("run", "-n", 3, source).stdout.splitlines()) == sorted(expected * 3)


LIKE_PROCESSES = {
    "variables": ("int global = 5; __thread int local = 7; char big[1 << 20]; int *pointer = &global;", r"""
        static int calls;
        for (int i = 0; i < 3; ++i, TURN)
          printf("%d %d %d %d\n", ++*pointer, ++local, ++calls, ++big[999999]);"""),
    "rand": ("char table[64];", r"""
        for (int i = 0; i < 3; ++i, TURN) printf("%d %ld %f\n", rand(), lrand48(), drand48());
        srand(5), srand48(6), TURN;
        printf("%ld %ld\n", random(), mrand48());
        char *first = initstate(7, table, sizeof table);
        TURN, printf("%d\n", rand());
        setstate(first), TURN, printf("%d\n", rand());"""),
    "strtok": ("", r"""
        char text[] = "a b c";
        for (char *word = strtok(text, " "); word; word = strtok(NULL, " ")) puts(word), TURN;"""),
    "environment": ("", r"""
        for (int i = 0; i < 2; ++i, TURN) {
          char value[99];
          sprintf(value, "%s+", getenv("GROWS") ? getenv("GROWS") : "");
          setenv("GROWS", value, 1), setenv("GROWS", "ignored", 0), TURN;
          puts(getenv("GROWS"));
        }
        putenv("PUT=1"), unsetenv("GROWS"), TURN;
        for (char **entry = environ; *entry; ++entry)
          if (!strncmp(*entry, "PUT=", 4) || !strncmp(*entry, "GROWS=", 6)) puts(*entry);
        printf("%d %d\n", setenv("a=b", "c", 1), system("exit $PUT"));"""),
    "dates": ("", r"""
        time_t when = getpid() * 86400L;
        struct tm *date = gmtime(&when);
        char *text = asctime(date), copy[32];
        strcpy(copy, text), TURN;
        printf("%d %d\n", timegm(date) == when, strcmp(text, copy));
        setenv("TZ", "XYZ-3", 1), when = 0;
        printf("%s", ctime(&when));"""),
    "errno": ("", r"""errno = getpid(); TURN; printf("%d\n", errno == getpid());"""),
    "exit": (r"""
        int n;
        __attribute__((constructor(200))) void second(void) { printf("second %d\n", ++n); }
        __attribute__((constructor(101))) void first(void) { printf("first %d\n", ++n); }
        __attribute__((destructor(101))) void last(void) { printf("last %d\n", ++n); }
        __attribute__((destructor)) void late(void) { printf("late %d\n", ++n); }
        void plain(void) { TURN; printf("plain %d\n", ++n); }
        void told(int status, void *text) { printf("%s %d %d\n", text, status, ++n); atexit(plain); }""",
             """atexit(plain); on_exit(told, "told"); TURN; exit(0);"""),
    "quick_exit": ("""void no(void) { puts("no"); } void yes(void) { puts("yes"); fflush(stdout); }""",
                   "atexit(no); at_quick_exit(yes); TURN; quick_exit(0);"),
    "signals": (r"""int seen; void count(int number) { printf("%d %d\n", number, ++seen); }""", r"""
        printf("%d\n", signal(SIGUSR1, count) == SIG_DFL), TURN;
        raise(SIGUSR1), kill(getpid(), SIGUSR1);
        sigset_t set;
        sigemptyset(&set), sigaddset(&set, SIGUSR1), sigprocmask(SIG_BLOCK, &set, NULL);
        raise(SIGUSR1), puts("blocked"), TURN;
        sigprocmask(SIG_UNBLOCK, &set, NULL);
        signal(SIGTERM, SIG_IGN), raise(SIGTERM), puts("alive");"""),
    "buffers": ("", r"""
        static char own[BUFSIZ], other[BUFSIZ];
        FILE *file = tmpfile();
        setvbuf(stdout, own, _IOLBF, sizeof own), setbuf(file, other);
        fprintf(file, "%d", getpid()), printf("one "), TURN;
        int pid;
        rewind(file), fscanf(file, "%d", &pid);
        printf("line %d %d\n", pid == getpid(), fileno(stdout));
        write(1, "wri", 3), TURN, dprintf(1, "%s\n", "tten");
        FILE *again = fdopen(1, "w");
        fputs("opened\n", again), fflush(again);
        fclose(stdout), puts("lost");"""),
    "wide": ("#include <locale.h>\n#include <wchar.h>", r"""
        setlocale(LC_ALL, "C.UTF-8");
        wprintf(L"%d %ls", 1, L"\u00b5s"), TURN, fputws(L" and", stdout), putwchar(L'\n');"""),
    "named_streams": ("", r"""
        FILE *named = fopen("/dev/stdout", "w");
        fputs("half ", named), TURN, fputs("a line\n", named), fclose(named);
        puts("still open");"""),
    "saved_output": ("", r"""
        int saved = dup(1), named = open("/dev/stdout", O_WRONLY);
        dup2(open("/dev/null", O_WRONLY), 1), puts("lost"), fflush(stdout), dprintf(saved, "one "), TURN;
        dup2(saved, 1), close(saved), write(named, "whole ", 6), TURN, puts("line");"""),
    "heap": ("", r"""
        FILE *file = tmpfile();
        fprintf(file, "%900000d\n", 1), rewind(file);
        size_t size = 20000;
        char *line = malloc(size), *volatile grown = realloc(calloc(1, 20000), 500000);
        printf("%zd\n", getline(&line, &size, file)), TURN;
        grown = realloc(grown, 10);
        free(reallocarray(malloc(30000), 2, 30000));"""),
    "locale": ("#include <locale.h>", r"""
        printf("%s %zu\n", setlocale(LC_ALL, NULL), MB_CUR_MAX);
        usleep(getpid() % 3 * 50), setlocale(LC_CTYPE, "C.UTF-8"), TURN;
        printf("%s %zu\n", setlocale(LC_CTYPE, NULL), MB_CUR_MAX);
        locale_t before = uselocale(newlocale(LC_ALL_MASK, "C", NULL));
        TURN, printf("%zu\n", MB_CUR_MAX), uselocale(before), TURN, printf("%zu\n", MB_CUR_MAX);"""),
    "umask": ("#include <sys/stat.h>", r"""
        printf("%o\n", umask(getpid() & 077)), TURN;
        char name[32];
        struct stat status;
        sprintf(name, "%d", getpid()), fstat(creat(name, 0777), &status);
        printf("%d\n", (status.st_mode & 0777) == (0777 & ~(getpid() & 077)));"""),
    "tables": ("#include <search.h>", r"""
        pthread_key_t key;
        pthread_key_create(&key, NULL), pthread_setspecific(key, &argc);
        printf("%d\n", hcreate(9)), hsearch((ENTRY){"key", &key}, ENTER), TURN;
        printf("%d %d\n", hsearch((ENTRY){"key"}, FIND)->data == &key, pthread_getspecific(key) == &argc);
        """),
    "texts": ("#include <arpa/inet.h>", r"""
        char *error = strerror(getpid() + 999), *address = inet_ntoa((struct in_addr){getpid()}), zone[9];
        sprintf(zone, "ABC%d", getpid() % 9), setenv("TZ", zone, 1), tzset(), TURN;
        printf("%d %d\n", atoi(strrchr(error, ' ')) == getpid() + 999, inet_addr(address) == getpid());
        printf("%s %d\n", tzname[0], timezone == getpid() % 9 * 3600);"""),
    "gamma": ("extern int signgam; double lgamma(double), gamma = 1.4;", r"""
        const int odd = getpid() % 2;
        const double value = lgamma(odd ? -0.5 : 2.5);
        TURN, printf("%d %g\n", value > 0 && signgam == (odd ? -1 : 1), gamma);"""),
    "nested_function": ("", r"""
        const int pid = getpid();
        int is_own(int other) { return TURN, other == pid; }
        int (*volatile pointer)(int) = is_own;
        TURN, printf("%d\n", pointer(getpid()));"""),
    "own_names": ("long random(void) { return 4; } unsigned sleep(unsigned s) { return 9; } int error = 3;",
                  r"""perror(""); TURN; printf("%ld %u %d %d\n", random(), sleep(1), rand(), error);"""),
}


@pytest.mark.parametrize("name", LIKE_PROCESSES)
def test_private_state(hopsim, name):
    before, body = LIKE_PROCESSES[name]
    assert_like_processes(hopsim, program(hopsim, body, before))


def test_getopt_agrees_with_the_c_library_on_random_command_lines(hopsim):
    chance = random.Random(1)
    words = "-a -ab -bac -c -cx -d -dy -z -az - -- x y --all --al --count --count=3 --no -all -count --flag"
    quoted = [f'"{word}"' for word in words.split()]
    cases = ",".join('{"p",%s}' % ",".join(chance.choices(quoted, k=i % 8)) for i in range(300))
    assert_like_processes(hopsim, program(hopsim, r"""
        static int flag;
        static char *cases[][9] = {CASES}, *letters[] = {"abc:d::", "+abc:", "-abc:d::", ":abc:", "abc:"};
        struct option names[] = {{"all", 0, 0, 'A'}, {"count", 1, 0, 'C'}, {"flag", 0, &flag, 1}, {0}};
        opterr = 0;
        for (int i = 0; i < 300; ++i) {
          char **v = cases[i], *l = letters[i % 5];
          int c = 0, got, index = -1;
          while (v[c]) ++c;
          optind = 0;
          do {
            got = i % 3 == 0 ? getopt(c, v, l)
                             : (i % 3 == 1 ? getopt_long : getopt_long_only)(c, v, l, names, &index);
            TURN;
            printf("%d: %d %d %s %d %d %d\n", i, got, optind, optarg, got == '?' ? optopt : 0, index, flag);
            flag = 0;
          } while (got != -1);
          for (int j = 0; j < c; ++j) printf("%d: %s\n", i, v[j]);
        }""", f"#define CASES {cases}"))


def test_getopt_complains_once_and_can_start_again(hopsim):
    source = program(hopsim, """
        for (int pass = 0; pass < 2; ++pass, optind = 1, opterr = 0)
          for (int got; (got = getopt(argc, argv, "ab")) != -1;) putchar(got);""")
    done = hopsim("run", source, "x", "-azb")
    assert done.stdout.strip() == "a?ba?b" and done.stderr.count("invalid option -- 'z'") == 1


def test_cxx_objects_streams_and_exceptions_in_flight(hopsim):
    hopsim.write("input", "word")
    assert_like_processes(hopsim, program(hopsim, r"""
        thread_local Loud local{"local"};
        static Loud later{"later"};
        std::cout << 255 << '\n', TURN;
        std::cout << std::hex << 255 << std::endl;
        try {
          Loud unwound{"unwound"};
          throw getpid();
        } catch (int) {
          TURN;
          try { throw; } catch (int pid) { std::cout << (pid == getpid()) << '\n'; }
        }
        std::string word;
        freopen("input", "r", stdin), TURN;
        std::cin >> word;
        std::ios::sync_with_stdio(false);
        std::cout << word << ' ', TURN;
        std::cout << "unsynced\n";""", r"""
        #include <iostream>
        struct Loud {
          std::string name;
          ~Loud() { TURN; std::cout << name << std::uncaught_exceptions() << '\n'; }
        } global{"global"};""", "task.cpp"))


def test_cxx_wide_streams(hopsim):
    body = "int n; std::wstring word; std::wcin >> n >> word; std::wcout << word << n + 1 << std::endl;"
    source = program(hopsim, body, "#include <iostream>", "task.cpp")
    assert hopsim("run", source, stdin="41 is").stdout == "is42\n"


def test_a_command_prints_in_its_turn(hopsim):
    assert lines(hopsim, 'puts("one"), system("echo two"), puts("three");') == ["one", "two", "three"]


def test_cxx_clocks_and_random_device(hopsim):
    source = program(hopsim, r"""
        using namespace std::chrono;
        auto start = steady_clock::now();
        std::this_thread::sleep_for(1h);
        auto slept = duration_cast<seconds>(steady_clock::now() - start);
        printf("%ld %u\n", slept.count(), std::random_device()());
        """, "#include <chrono>\n#include <random>\n#include <thread>", "task.cpp")
    printed = hopsim("run", source).stdout
    assert printed.startswith("3600 ") and printed == hopsim("run", source).stdout


def test_pids_and_entropy_differ_by_task_and_seed_and_repeat(hopsim):
    source = program(hopsim, r"""long n; getrandom(&n, sizeof n, 0); printf("%d %ld\n", getpid(), n);""")
    first, again, other = (hopsim("run", "-n", 2, "--seed", seed, source).stdout for seed in (1, 1, 2))
    assert first == again and len(set((first + other).split())) == 8


def test_host_names(hopsim):
    assert sorted(lines(hopsim, r"""
        char name[64];
        struct utsname names;
        gethostname(name, sizeof name), uname(&names);
        printf("%s %s\n", name, names.nodename);""", tasks=2)) == ["node0 node0", "node1 node1"]


def test_every_sleep_moves_every_clock(hopsim):
    assert lines(hopsim, r"""
        sleep(1000), usleep(500000), nanosleep(&(struct timespec){200, 500000000}, NULL);
        select(0, NULL, NULL, NULL, &(struct timeval){30}), poll(NULL, 0, 3000);
        printf("%ld\n", time(NULL) - 946684800);
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &(struct timespec){2000, 1000}, NULL);
        hopsim_compute(4e7 * 3);
        struct timeval day;
        struct timespec steady;
        struct rusage usage;
        struct tms ticks;
        gettimeofday(&day, NULL), clock_gettime(CLOCK_MONOTONIC, &steady), getrusage(RUSAGE_SELF, &usage);
        printf("%ld %ld %ld\n", day.tv_sec - 946684800, steady.tv_sec, times(&ticks) / 100);
        printf("%ld %ld %ld\n", clock() / CLOCKS_PER_SEC, usage.ru_utime.tv_sec, ticks.tms_utime / 100);
        """, "#include <hopsim.h>") == ["1234", "2003 2003 2003", "3 3 3"]


def test_only_the_first_task_has_input(hopsim):
    body = r"""char text[9] = ""; read(0, text, 2); int n = 0; scanf("%d", &n); printf("%s|%d\n", text, n);"""
    assert sorted(lines(hopsim, body, tasks=2, stdin="ab42\n")) == ["ab|42", "|0"]


@pytest.mark.parametrize("redirect", [
    'freopen("out", "w", stdout)', 'dup2(creat("out", 0600), 1)', 'close(1), creat("out", 0600)'])
def test_working_directory_and_redirection(hopsim, redirect):
    for host in "node0", "node1":
        (hopsim.folder / host).mkdir()
    assert lines(hopsim, f"""
        char host[64];
        gethostname(host, sizeof host), chdir(host), puts("before"), TURN;
        {redirect}, TURN;
        puts(host);""", tasks=2) == ["before"] * 2
    for host in "node0", "node1":
        assert (hopsim.folder / host / "out").read_text() == host + "\n"


def test_files_and_large_blocks_are_released_at_exit(hopsim):
    """Each task starts after the one before has ended, and finds its descriptors and memory free again."""
    printed = lines(hopsim, r"""
        char host[64];
        gethostname(host, sizeof host), sleep(atoi(host + 4));
        FILE *log = fopen("log", "a");
        printf("%d %ld %zu\n", open("log", O_RDONLY), ftell(log), mallinfo2().hblkhd >> 26);
        fputs("x", log);
        void *volatile block = malloc(1 << 26);""", "#include <malloc.h>", tasks=3)
    descriptor, _, memory = printed[0].split()
    assert printed == [f"{descriptor} {size} {memory}" for size in range(3)]


@pytest.mark.parametrize("ending, message", [
    ("assert(argc == 9)", "task: task.c:"), ("abort()", "SIGABRT"), ("raise(SIGTERM)", "SIGTERM"),
    ("signal(SIGSEGV, SIG_IGN); *(volatile int *)8 = 0", "SIGSEGV"), ("_exit(3)", ""),
    ('errno = ENOENT; err(3, "no %d", 5)', "task: no 5: No such file or directory")])
def test_bad_endings_fail_the_run(hopsim, ending, message):
    done = hopsim.run(program(hopsim, ending + ";"), status=1)
    assert message in done.stderr and done.result["outcome"] == "failed"


@pytest.mark.parametrize("call", [
    "fork()", "pthread_create(0, 0, 0, 0)", 'execl("/no/such", "x", NULL)', "alarm(1)", "kill(getpid() + 1, 0)"])
def test_what_cannot_be_simulated_is_refused(hopsim, call):
    assert f"calls {call.split('(')[0]}" in hopsim("run", program(hopsim, call + ";"), status=2).stderr


@pytest.mark.parametrize("call", ["tgkill(%s, 0, %s)", "syscall(SYS_kill, %s, %s)", "syscall(SYS_tkill, %s, %s)"])
def test_no_way_to_signal_reaches_the_kernel(hopsim, call):
    source = "#include <signal.h>\n#include <stdio.h>\n#include <sys/syscall.h>\n#include <unistd.h>\n"
    source += f"""void note(int number) {{ puts("caught"); }}
        int main() {{ signal(SIGURG, note); {call % ("getpid()", "SIGURG")}; {call % ("getpid() + 1", 0)}; }}"""
    done = hopsim("run", hopsim.write("s.c", source), status=2)
    assert done.stdout == "caught\n" and "calls kill on another process" in done.stderr


def test_a_pause_that_no_signal_ends_is_a_deadlock(hopsim):
    assert "waits for a signal at task.c" in hopsim.run(program(hopsim, "pause();"), status=3).stderr


def test_fortified_programs_use_the_same_runtime(hopsim):
    source = program(hopsim, r"""
        char host[64];
        gethostname(host, 32 + argc), poll((struct pollfd[1]){{-1}}, argc, 5000);
        dprintf(1, "%s %ld\n", host, time(NULL) - 946684800);""")
    hopsim("cc", "-w", "-O2", "-D_FORTIFY_SOURCE=2", "-D_FILE_OFFSET_BITS=64", source)
    assert hopsim("run", "a.out").stdout == "node0 5\n"


def test_a_task_cannot_close_or_replace_the_file_of_another(hopsim):
    assert lines(hopsim, r"""
        int file = creat("out", 0600);
        close(file), TURN;
        if (getpid() % 2) file = creat("kept", 0600), TURN, TURN, printf("%zd\n", write(file, "x", 1));
        else TURN, printf("%d\n", close(file));""", tasks=2) == ["-1", "1"]
    done = hopsim("run", "-n", 2, program(hopsim, 'dup2(creat("out", 0600), 50), TURN;'), status=2)
    assert "dup2 onto a descriptor that another task has open" in done.stderr


@pytest.mark.parametrize("body, options", [
    ('freopen("/dev/stderr", "w", stdout), puts("new");', ""),
    ('fputs("new\\n", freopen("/dev/stdout", "w", tmpfile()));', ""),
    ('puts("new");', "--json /dev/stdout"),
    ('puts("new");', "--stdout /dev/stderr")])
def test_a_log_behind_a_standard_stream_is_not_emptied(hopsim, body, options):
    with open(hopsim.folder / hopsim.write("log", "old\n"), "a") as log:
        subprocess.run([hopsim.executable, "run", "-q", "-n", "2", *options.split(), program(hopsim, body)],
                       cwd=hopsim.folder, env=hopsim.environment, stdout=log, stderr=log, check=True)
    assert (hopsim.folder / "log").read_text().startswith("old\nnew\nnew\n")


def test_each_task_has_its_own_floating_point_mode(hopsim):
    source = program(hopsim, r"""
        const int modes[] = {FE_UPWARD, FE_TONEAREST, FE_DOWNWARD}, own = getpid() % 3;
        volatile double one = 1, zero = 0;
        assert(fegetround() == FE_TONEAREST);
        fesetround(modes[own]);
        volatile double third = one / 3, infinite = own == 0 ? one / zero : 0;
        volatile long double long_third = one / 3.0L;
        if (own == 1) feraiseexcept(FE_OVERFLOW);  // the C library uses the x87 for this one
        TURN;
        assert(!fetestexcept(FE_OVERFLOW) == (own != 1));
        assert(third == one / 3 && long_third == one / 3.0L && fegetround() == modes[own]);
        assert(!fetestexcept(FE_DIVBYZERO) == !infinite);""", "#include <fenv.h>")
    hopsim("cc", "-frounding-math", source, "-o", "modes", "-lm")
    hopsim("run", "-n", 6, "./modes")


def test_very_many_tasks_each_change_their_own_environment(hopsim):
    hopsim.environment["INHERITED"] = "yes"
    hopsim("run", "-n", 70_000, program(hopsim, r"""
        assert(!strcmp(getenv("INHERITED"), "yes"));
        const int changes = getpid() % 1000 == 0;
        if (changes) setenv("INHERITED", "no", 1);
        TURN;
        assert(!strcmp(getenv("INHERITED"), changes ? "no" : "yes"));"""))
