#include "runner/sandbox.h"

// Outside Linux a runner contains crashes and hangs only.
void slop::runner::enter(const Sandbox&) {}
