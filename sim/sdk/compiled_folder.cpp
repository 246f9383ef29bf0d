#include "sdk/compiled_folder.hpp"

#include <fmt/core.h>

#include "api/internal.hpp"
#include "base/pe_names.hpp"
#include "base/text/counting.hpp"
#include "languages/csl/csl.hpp"
#include "output/text.hpp"

namespace weft::sdk {
namespace {

constexpr int build_format = 1;

Coord coord_of(const Json& pair) { return {pair.at(0).get<int>(), pair.at(1).get<int>()}; }

Build compile_flags(const Json& flags, const commands::Settings& settings,
                    const SourceSearch& search) {
  using Names = std::map<std::string, std::string>;
  csl::Options own{.params = flags.at("params").get<Names>(),
                   .colors = flags.at("colors").get<Names>(),
                   .fabric_offset = coord_of(flags.at("fabric_offsets"))};
  for (const Json& folder : flags.at("import_paths"))
    own.import_paths.emplace_back(folder.get<std::string>());
  if (const Json& size = flags.at("fabric_dims"); !size.is_null()) own.fabric_size = coord_of(size);
  CompileOptions options = settings.compile;
  options.machine = flags.at("arch").get<std::string>();
  const Source layout = search.read(flags.at("layout").get<std::string>());
  return {.program = compile_csl(layout, own, options, search),
          .fabric_offset = own.fabric_offset,
          .channels = std::max(flags.at("channels").get<int>(), 1)};
}

std::string kernel_text(const Kernel& kernel, const std::vector<Coord>& pes) {
  const auto bytes = [](std::int64_t words) { return grouped(words * std::int64_t{sizeof(Word)}); };
  std::vector<output::Row> rows{{"symbol", "address", "bytes"}};
  for (const Symbol& symbol : kernel.symbols)
    rows.push_back({symbol.name, bytes(symbol.address), bytes(symbol.words())});
  return fmt::format("Weft's kernel `{}`, on {}, takes {} bytes of memory.\n\n{}", kernel.name,
                     name_pes(pes), bytes(kernel.budget.memory_words), output::table("<>>", rows));
}

}  // namespace

Build make_build(const Json& flags, const commands::Settings& settings) {
  std::map<std::pair<std::string, std::string>, Source> found;
  SourceSearch search = settings.search();
  search.on_open = [&found, enter = search.on_open](const OpenedSource& opened) {
    enter(opened);
    if (!is_bundled(opened.source)) found.emplace(opened.request(), opened.source);
  };
  Build build = compile_flags(flags, settings, search);

  Json saved{{"format", build_format}, {"flags", flags}, {"imports", Json::array()}};
  for (const auto& [request, source] : found) {
    saved["imports"].push_back(Json::array({request.first, request.second, source->name}));
    saved["sources"][source->name] = source->text;
  }
  build.text = output::indented_text(saved);
  return build;
}

Build open_build(std::string text, const commands::Settings& settings) try {
  const Json saved = Json::parse(text);
  if (const Json& format = saved.at("format"); format != build_format) {
    fail(Code{"sdk-folder"}, {}, "its `weft.json` has the format {}, and this Weft reads {}",
         format.dump(), build_format);
  }
  std::map<std::string, Source> sources;
  for (const auto& [name, source] : saved.at("sources").items())
    sources[name] = make_source(name, source.get<std::string>());
  SourceSearch search{.read_disk = false};
  for (const Json& import : saved.at("imports")) {
    search.remembered[{import.at(0).get<std::string>(), import.at(1).get<std::string>()}] =
        sources[import.at(2).get<std::string>()];
  }
  Build build = compile_flags(saved.at("flags"), settings, search);
  build.text = std::move(text);
  return build;
} catch (const Json::exception&) {
  fail(Code{"sdk-folder"}, {}, "its `weft.json` is damaged; run `cslc` again");
}

Json kernel_files(const Image& image) {
  std::vector<std::vector<Coord>> places(image.kernels.size());
  for_each_coord(image.kind_of, [&](Coord pe) {
    if (const int kernel = image.kind_at(pe).kernel; kernel >= 0) places[kernel].push_back(pe);
  });
  Json files = Json::array();
  for (std::size_t kernel = 0; kernel < places.size(); ++kernel) {
    if (places[kernel].empty()) continue;
    const auto [x, y] = places[kernel].front();
    files.push_back(Json::array(
        {fmt::format("out_{}_{}.elf", x, y), kernel_text(image.kernels[kernel], places[kernel])}));
  }
  return files;
}

}  // namespace weft::sdk
