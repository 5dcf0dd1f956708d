// Reads lines of a reset flag, an observation and any legal flags, and prints the actions.
#include <stdio.h>

#define POLICY_HEADER
#include "policy.c"

int main(void) {
    policy p;
    double reset, x;
    OBSERVED observation[POLICY_OBSERVATIONS];
    REAL action[POLICY_ACTIONS];
    while (scanf("%lf", &reset) == 1) {
        if (reset != 0) policy_reset(&p);
        for (int i = 0; i < POLICY_OBSERVATIONS; i++) {
            if (scanf("%lf", &x) != 1) return 1;
            observation[i] = (OBSERVED)x;
        }
#ifdef POLICY_OUTPUTS
        unsigned char legal[POLICY_OUTPUTS];
        for (int i = 0; i < POLICY_OUTPUTS; i++) {
            if (scanf("%hhu", &legal[i]) != 1) return 1;
        }
        policy_act(&p, observation, legal, action);
#else
        policy_act(&p, observation, action);
#endif
        for (int i = 0; i < POLICY_ACTIONS; i++) printf("%.17g\n", (double)action[i]);
    }
    return 0;
}
