#include "output/pictures/picture_file.hpp"

#include "base/text/strings.hpp"
#include "output/pictures/librsvg.hpp"

namespace weft::output {

bool names_a_picture(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return extension == ".svg" || extension == ".pdf" || extension == ".png";
}

std::string picture_bytes(const std::filesystem::path& file, std::string svg) {
  const std::string extension = lower_case(file.extension().string());
  if (extension != ".pdf" && extension != ".png") return svg;
  return render_svg(svg, extension == ".pdf" ? Rendering::pdf : Rendering::png);
}

}  // namespace weft::output
