#include <math.h>

#include "runtime.h"

static int sign USED;
ALSO_CALLED(sign, signgam);

INTERNAL double hopsim_lgamma(double x) { return lgamma_r(x, &sign); }
ALSO_CALLED(hopsim_lgamma, lgamma);
ALSO_CALLED(hopsim_lgamma, gamma);

INTERNAL float hopsim_lgammaf(float x) { return lgammaf_r(x, &sign); }
ALSO_CALLED(hopsim_lgammaf, lgammaf);
ALSO_CALLED(hopsim_lgammaf, gammaf);

INTERNAL long double hopsim_lgammal(long double x) { return lgammal_r(x, &sign); }
ALSO_CALLED(hopsim_lgammal, lgammal);
ALSO_CALLED(hopsim_lgammal, gammal);
