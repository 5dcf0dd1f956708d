// A basin as an FMU of FMI 2 and 3, for co-simulation and model exchange, with the faults that real ones have.
//
//   der(level) = (pump*(boost ? 2 : 1) + rain[1] + 2*rain[2] - level)/lag
//
// It spills half of its level at the brim, gets a bucket at 2.5 s, and ends the simulation when it is dry.
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LEVEL, SLOPE, PUMP, RAIN1, RAIN2, LAG, BRIM, BOOST, SPILLS, FAULT, ROOM, VARIABLES };
enum { NONE, ONLY_ONCE, KEEPS_STATE, CRASHES_LATE, CRASHES_WHEN_FREED, LEAKS, FIXED_STEP, NOISY, BROKEN, ONCE_AND_SHORT };
enum { OK, DISCARD = 2, ERROR };

typedef void Logger(void *, const char *, int, const char *, const char *, ...);
typedef struct {
    double v[VARIABLES], time;
    bool poured;
    Logger *log;
} Basin;

static int instances;
static double residue;

static double room(Basin *b) { return b->v[BRIM] - b->v[LEVEL]; }
static bool dry(Basin *b) { return b->v[LEVEL] < -5; }

static double slope(Basin *b) {
    double *v = b->v;
    return (v[PUMP] * (v[BOOST] ? 2 : 1) + v[RAIN1] + 2 * v[RAIN2] - v[LEVEL]) / v[LAG];
}

static void events(Basin *b) {
    if (!b->poured && b->time >= 2.5) b->v[LEVEL] += 0.25, b->poured = true;
    if (room(b) <= 0) b->v[LEVEL] /= 2, b->v[SPILLS]++;
}

static Basin *create(Logger *log) {
    Basin *b = calloc(1, sizeof *b);
    b->v[LEVEL] = 1, b->v[LAG] = 2, b->v[BRIM] = 100, b->log = log;
    instances++;
    return b;
}

static int initialise(Basin *b) {
    enum { LEAK = 100 << 20 };
    static char *volatile lost;
    switch ((int)b->v[FAULT]) {
    case ONCE_AND_SHORT:
    case ONLY_ONCE: return instances > 1 ? ERROR : OK;
    case KEEPS_STATE: b->v[LEVEL] += residue; break;
    case NOISY: b->v[LEVEL] += getpid() % 7 + instances * instances; break;
    case LEAKS:
        if (instances > 6) _exit(9);
        memset(lost = malloc(LEAK), 1, LEAK);
    }
    return OK;
}

static int advance(Basin *b, double time, double step) {
    if (b->v[FAULT] == CRASHES_LATE && instances == 5 && time > 1) _exit(11);
    if (b->v[FAULT] == FIXED_STEP && step != 1 || b->v[FAULT] == ONCE_AND_SHORT && step > 0.5) return ERROR;
    if (b->v[FAULT] == BROKEN) {
        b->log(NULL, "basin", ERROR, "logStatusError", "no licence for %s", "the basin");
        return ERROR;
    }
    residue = b->v[LEVEL] += step * slope(b);
    b->time = time + step;
    events(b);
    return OK;
}

static void destroy(Basin *b) {
    if (b->v[FAULT] == CRASHES_WHEN_FREED) _exit(11);
    free(b);
}

// In FMI 3, rain is an array.
#define ACCESS(name, type, statement, ...) \
    int name(Basin *b, const uint32_t *refs, size_t n, type *x __VA_OPT__(, size_t values)) { \
        b->v[SLOPE] = slope(b), b->v[ROOM] = room(b); \
        size_t j = 0; \
        for (size_t i = 0; i < n; i++) \
            for (uint32_t r = refs[i]; r <= refs[i] __VA_OPT__(+(refs[i] == RAIN1)); r++, j++) statement; \
        return __VA_OPT__(j != values ? ERROR :) OK; \
    }
#define BOTH(version, kind, type, ...) \
    ACCESS(version##Get##kind, type, x[j] = b->v[r], __VA_ARGS__) ACCESS(version##Set##kind, type, b->v[r] = x[j], __VA_ARGS__)
BOTH(fmi2, Real, double) BOTH(fmi2, Integer, int) BOTH(fmi2, Boolean, int)
BOTH(fmi3, Float64, double, 3) BOTH(fmi3, Int32, int32_t, 3) BOTH(fmi3, Boolean, bool, 3)

#define SHARED(version) \
    void version##FreeInstance(Basin *b) { destroy(b); } \
    int version##Reset(Basin *b) { return ERROR; } \
    int version##Terminate(Basin *b) { return OK; } \
    int version##EnterEventMode(Basin *b) { return OK; } \
    int version##EnterContinuousTimeMode(Basin *b) { return OK; } \
    int version##ExitInitializationMode(Basin *b) { return initialise(b); } \
    int version##SetTime(Basin *b, double time) { return b->time = time, OK; } \
    int version##SetContinuousStates(Basin *b, const double *x, size_t n) { return b->v[LEVEL] = *x, OK; } \
    int version##GetContinuousStates(Basin *b, double *x, size_t n) { return *x = b->v[LEVEL], OK; } \
    int version##GetNominalsOfContinuousStates(Basin *b, double *x, size_t n) { return *x = 1, OK; } \
    int version##GetEventIndicators(Basin *b, double *z, size_t n) { return *z = room(b), OK; }
SHARED(fmi2) SHARED(fmi3)

void *fmi2Instantiate(const char *name, int kind, const char *guid, const char *resources, Logger **callbacks, int visible, int logging) {
    return strcmp(guid, "{basin}") ? NULL : create(callbacks[0]);
}
int fmi2SetupExperiment(Basin *b, int hasTolerance, double tolerance, double start, int hasStop, double stop) { return b->time = start, OK; }
int fmi2EnterInitializationMode(Basin *b) { return OK; }
int fmi2DoStep(Basin *b, double time, double step, int noRollback) { return advance(b, time, step) ? ERROR : dry(b) ? DISCARD : OK; }
int fmi2GetBooleanStatus(Basin *b, int kind, int *value) { return *value = dry(b), OK; }
int fmi2GetDerivatives(Basin *b, double *dx, size_t n) { return *dx = slope(b), OK; }
int fmi2CompletedIntegratorStep(Basin *b, int noRollback, int *event, int *end) { return *event = 0, *end = dry(b), OK; }

typedef struct {
    int again, end, nominals, values, timed;
    double when;
} Events;
int fmi2NewDiscreteStates(Basin *b, Events *e) { return events(b), *e = (Events){.values = 1, .timed = !b->poured, .when = 2.5}, OK; }

void *fmi3InstantiateCoSimulation(const char *name, const char *token) { return strcmp(token, "{basin}") ? NULL : create(NULL); }
void *fmi3InstantiateModelExchange(const char *name, const char *token) { return fmi3InstantiateCoSimulation(name, token); }
int fmi3EnterInitializationMode(Basin *b, bool hasTolerance, double tolerance, double start, bool hasStop, double stop) { return b->time = start, OK; }
int fmi3GetContinuousStateDerivatives(Basin *b, double *dx, size_t n) { return *dx = slope(b), OK; }
int fmi3CompletedIntegratorStep(Basin *b, bool noRollback, bool *event, bool *end) { return *event = false, *end = dry(b), OK; }

int fmi3DoStep(Basin *b, double time, double step, bool noRollback, bool *event, bool *end, bool *early, double *reached) {
    int status = advance(b, time, step);
    return *event = *early = false, *end = dry(b), *reached = b->time, status;
}

int fmi3UpdateDiscreteStates(Basin *b, bool *again, bool *end, bool *nominals, bool *values, bool *timed, double *when) {
    return events(b), *again = *end = *nominals = false, *values = true, *timed = !b->poured, *when = 2.5, OK;
}
