#pragma once

#include "context/selection.h"
#include "runtime/host.h"
#include "support/scratch.h"
#include "support/test.h"

namespace slop::test {

/// A project with the real pipeline and selection.
struct ContextFixture {
    explicit ContextFixture(const Tree& files) {
        scratch.write(files);
        selection();
    }

    context::Selection& selection() { return host.get<context::Selection>(); }
    context::Pack build(const context::Request& request) {
        return *host.get<context::Pipeline>().build(*host.get<workspace::Project>().workspace(), request);
    }
    /// What the next request would be built from.
    context::Pack chosen() { return build(selection().request()); }

    Scratch scratch;
    Bus bus;
    runtime::Host host{bus, scratch.project()};
};

/// Such as "a.py=full b.py=skeleton -c.png", where the last one is skipped.
inline std::string viewsOf(const context::Pack& pack) {
    std::string text;
    for (const context::PackedFile& file : pack.files)
        text += " " + file.path + "=" + std::string(nameOf(file.view));
    for (const Skipped& skipped : pack.skipped)
        text += " -" + skipped.path;
    return text.empty() ? text : text.substr(1);
}

/// A Python module whose bodies far outweigh its signatures.
inline std::string pythonModule(const std::string& name, int functions = 6) {
    std::string text;
    for (int number = 0; number < functions; ++number)
        text += "def " + name + std::to_string(number) +
                "(first, second):\n    \"\"\"Mixes the two numbers in a way of its own.\"\"\"\n" +
                QByteArray("    first = first + second * 2\n").repeated(20).toStdString();
    return text;
}

} // namespace slop::test
