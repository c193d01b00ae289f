// Usage: SLOP_FUZZ=TARGET fuzz_parsers CORPUS [libFuzzer's options]. The target's sample is added to the corpus.
#include "targets.h"

#include <QCoreApplication>
#include <filesystem>
#include <fstream>
#include <iostream>

namespace {
const slop::test::FuzzTarget* chosen = nullptr;
}

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
    static const QCoreApplication application(*argc, *argv);
    for (const slop::test::FuzzTarget& target : slop::test::fuzzTargets())
        if (qEnvironmentVariable("SLOP_FUZZ").toStdString() == target.name)
            chosen = &target;
    if (!chosen || *argc < 2) {
        std::cerr << "Give a corpus folder, and set SLOP_FUZZ to a target of tests/fuzz/targets.cpp.\n";
        std::exit(2);
    }
    std::ofstream(std::filesystem::path((*argv)[1]) / "sample", std::ios::binary) << chosen->sample;
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    chosen->run({data, size});
    return 0;
}
