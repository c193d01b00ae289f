#include "loader/services.h"
#include "workspace/glob.h"
#include "workspace/search.h"
#include "workspace/text.h"

namespace slop::loader {
namespace {

struct FilePathArguments {
    std::string path;
    SLOP_FIELDS(path)
};

struct FileQueryArguments {
    std::optional<std::string> pattern;
    std::optional<std::string> glob;
    std::optional<std::uint16_t> limit;
    SLOP_FIELDS(pattern, glob, limit)
};

constexpr std::uint16_t default_file_results = 200;

std::string readFileBytes(const Json& arguments, CallScope& scope) {
    return *scope.files.read(decodeJson<FilePathArguments>(arguments).path);
}

std::string readFileText(const Json& arguments, CallScope& scope) {
    const std::string bytes = readFileBytes(arguments, scope);
    if (workspace::encodingOf(bytes) == workspace::Encoding::Binary)
        throw Failure(ErrorCode::Invalid, decodeJson<FilePathArguments>(arguments).path + " is a binary file.");
    return workspace::decodeText(bytes);
}

std::string listFolderEntries(const Json& arguments, CallScope& scope) {
    const auto entries = scope.files.workspace().entries(decodeJson<FilePathArguments>(arguments).path);
    return dumpJson({{"entries", toJson(*entries)}});
}

std::string findFilePaths(const Json& arguments, CallScope& scope) {
    const auto query = decodeJson<FileQueryArguments>(arguments);
    const workspace::GlobMatches found = *workspace::expandGlob(scope.files.workspace(), query.glob.value_or(""),
                                                                {true, platform::Stamps::No, &scope.cancelled});
    std::vector<std::string> paths(
        std::min<std::size_t>(found.files.size(), query.limit.value_or(default_file_results)));
    for (std::size_t index = 0; index < paths.size(); ++index)
        paths[index] = found.files[index].path;
    return dumpJson({{"paths", paths}, {"total", found.files.size()}, {"skipped", toJson(found.skipped)}});
}

std::string searchFileLines(const Json& arguments, CallScope& scope) {
    const auto query = decodeJson<FileQueryArguments>(arguments);
    if (query.pattern.value_or("").empty())
        throw Failure(ErrorCode::Invalid, "`pattern` is required, and cannot be empty.");
    return dumpJson(toJson(*workspace::search(
        scope.files.workspace(), {*query.pattern, query.glob.value_or(""), query.limit.value_or(default_file_results)},
        &scope.cancelled)));
}

const Service files_read_service{"files.read", readFileBytes};
const Service files_text_service{"files.text", readFileText};
const Service files_list_service{"files.list", listFolderEntries};
const Service files_find_service{"files.find", findFilePaths};
const Service files_search_service{"files.search", searchFileLines};

} // namespace
} // namespace slop::loader
