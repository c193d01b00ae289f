#include "cli/subcommand.h"

int main(int argc, char** argv) {
    return slop::cli::runCommandLine(argc, argv);
}
