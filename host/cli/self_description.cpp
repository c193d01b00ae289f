// The manual page and the shells' completions, both drawn from the table of subcommands.
#include "cli/subcommand.h"

#include <iostream>
#include <set>

namespace slop::cli {
namespace {

std::string roff(const std::string& text) {
    return "\\&" + QString::fromStdString(text).replace('\\', "\\e").replace('-', "\\-").toStdString() + "\n";
}

int printManual(const Arguments&) {
    std::cout << ".TH MSLOP 1 \"\" \"Manual Slop " << platform::version() << "\"\n.SH NAME\n"
              << "mslop \\- code with AI under your control, without a window\n.SH SYNOPSIS\n"
              << "\\fBmslop\\fR \\fICOMMAND\\fR [\\fIOPTION\\fR...]\n.SH COMMANDS\n";
    for (const auto& [name, subcommand] : subcommands()) {
        std::cout << ".SS " << name << '\n' << roff(subcommand.summary + ".");
        for (const Option& option : subcommand.options)
            std::cout << ".TP\n" << roff(option.names + " " + option.value_name) << roff(option.help);
        for (const std::string& example : subcommand.examples)
            std::cout << ".PP\nExample:\n" << roff(example);
    }
    std::cout << ".SH EXIT STATUS\n0 done, 1 failed, 2 bad usage or input.\n.SH SEE ALSO\n.BR manual\\-slop (1)\n";
    return Success;
}

/// What may follow a subcommand and these words of its own.
void addOptionWords(const Subcommand& subcommand, const QStringList& words, std::set<std::string>& candidates) {
    for (const Option& option : subcommand.options) {
        const std::string name = option.names.substr(option.names.rfind(',') + 1);
        if (!words.isEmpty() && words.back().toStdString() == name && !option.value_name.empty()) {
            candidates = {option.choices.begin(), option.choices.end()};
            return;
        }
        if (name.starts_with('-'))
            candidates.insert(name);
        else if (words.isEmpty())
            candidates.insert(option.choices.begin(), option.choices.end());
    }
}

int printCompletions(const Arguments& arguments) {
    const QStringList typed = QString::fromStdString(*arguments.text("LINE")).split(' ', Qt::SkipEmptyParts).mid(1);
    std::set<std::string> candidates;
    for (const auto& [name, subcommand] : subcommands()) {
        const QStringList words = QString::fromStdString(name).split(' ');
        if (typed.mid(0, words.size()) == words)
            addOptionWords(subcommand, typed.mid(words.size()), candidates);
        else if (words.mid(0, typed.size()) == typed)
            candidates.insert(words[typed.size()].toStdString());
    }
    for (const std::string& candidate : candidates)
        std::cout << candidate << '\n';
    return Success;
}

const Registered manual_command{{"manual", "Print the manual page", {}, {"mslop manual | man -l -"}, printManual}};
const Registered complete_command{{"complete",
                                   "Print the words that may follow a command line, for a shell",
                                   {{.names = "LINE", .help = "The words so far", .required = true}},
                                   {"mslop complete \"mslop pack --view\""},
                                   printCompletions}};

} // namespace
} // namespace slop::cli
