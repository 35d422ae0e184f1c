#include "cli/Main.h"

int main(int argc, char **argv) { return tftidy::runMain(argc, argv); }
