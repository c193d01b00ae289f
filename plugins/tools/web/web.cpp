#include <manual_slop/tools.hpp>

namespace {

using mslop::Json;

Json planFetch(const Json& arguments, const mslop::Host&) {
    return Json::array({Json{{"kind", "fetch"}, {"url", arguments.at("url")}}});
}

std::vector<mslop::Tool> webTools() {
    return {{.name = "fetch_url",
             .description = "GET an http(s) URL once the user approves. HTML comes back as text.",
             .input_schema =
                 Json::parse(R"({"type": "object", "required": ["url"], "properties": {"url": {"type": "string"}}})"),
             .plan = planFetch}};
}

} // namespace

MSLOP_PLUGIN(R"({"name": "web", "version": "1.0.0", "description": "Fetches web pages"})", mslop::Tools<webTools>)
