#pragma once

#include "platform/paths.h"

#include <QProcessEnvironment>
#include <QTemporaryDir>
#include <map>

namespace slop::test {

using Tree = std::map<std::string, std::string>;

/// An empty project and home folder. While it lives, HOME and the XDG variables lead there.
class Scratch {
public:
    Scratch();
    ~Scratch();
    Q_DISABLE_COPY_MOVE(Scratch)

    const fs::path& root() const { return root_; }
    fs::path project() const { return root_ / "project"; }
    fs::path home() const { return root_ / "home"; }

    /// Paths are relative to the project, or absolute.
    void write(const Tree& files) const;
    std::string read(const fs::path& path) const;
    /// Every file of the project.
    Tree tree() const;
    /// Writes the user's config.toml.
    void configure(const std::string& toml) const;

private:
    QTemporaryDir folder_;
    fs::path root_;
    QProcessEnvironment outer_;
};

/// The top of the source tree, for tests of examples and docs.
fs::path sourceDir();

} // namespace slop::test
