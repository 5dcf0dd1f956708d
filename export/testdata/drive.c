// Reads lines of a reset flag, an observation and any legal flags, and prints each action and its count of bad inputs.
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
        int bad = policy_act(&p, observation, legal, action);
#else
        int bad = policy_act(&p, observation, action);
#endif
        for (int i = 0; i < POLICY_ACTIONS; i++) printf("%.17g\n", (double)action[i]);
        printf("%d\n", bad);
    }
    return 0;
}
